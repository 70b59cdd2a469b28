"""Where the product and the real tools are, and how to run them."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
# scripts/test installs the product here, and the tests use it as an outsider would.
PREFIX = Path(os.environ.get("XRAYKIT_TEST_PREFIX", ROOT / "build/test/prefix"))
XRAYKIT = PREFIX / "bin/xraykit"
ALL = os.environ.get("XRAYKIT_TEST_ALL") == "1"

CLANG = "clang-22"
COMPILERS = ["gcc", "gcc-12", "clang-14", "clang-19", CLANG] if ALL else ["gcc", CLANG]


def cxx(compiler):
    folder, slash, name = compiler.rpartition("/")
    return folder + slash + name.replace("gcc", "g++").replace("clang", "clang++")


def environment(**extra):
    """The caller's environment without anything that steers xraykit, plus `extra`."""
    steering = ("XRAY", "SANITIZER", "CFLAGS", "CXXFLAGS", "LDFLAGS")
    kept = {key: value for key, value in os.environ.items() if not key.startswith(steering)}
    return kept | {key: str(value) for key, value in extra.items()}


def run(*command, env=None, status=0, timeout=600, **options):
    """Runs a command and checks its status, as a shell would show it. `status=None` accepts any."""
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    result = subprocess.run(
        [word if isinstance(word, bytes) else str(word) for word in command], env=environment(**(env or {})),
        capture_output=True, text=True, errors="surrogateescape", timeout=timeout, **options)
    if result.returncode < 0:
        result.returncode = 128 - result.returncode
    assert status in (None, result.returncode), (
        f"{command} gave {result.returncode}\n{result.stdout[-4000:]}\n{result.stderr[-4000:]}")
    return result


def xraykit(*arguments, **options):
    return run(XRAYKIT, *arguments, **options)


def build(compiler, output, *arguments):
    """Compiles and links with instrumentation, as C++ if any source is."""
    is_cxx = any(str(argument).endswith(".cpp") for argument in arguments)
    driver = [cxx(compiler), "-std=c++20"] if is_cxx else [compiler]
    xraykit("cc", *driver, "-pthread", *arguments, "-o", output)
    return output


def account(*inputs):
    """The rows of `account --format=json`, by function name."""
    rows = json.loads(xraykit("account", "--format=json", *inputs).stdout)["functions"]
    return {row["name"]: row for row in rows}
