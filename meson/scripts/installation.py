"""Where the rest of xraykit is: in the checkout or installation around this folder, or in one elsewhere."""

from __future__ import annotations

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from settings import Problem

FOLDER = Path(__file__).resolve().parents[1]
# The analyzer runs on this machine and must be fast, whatever the project is built with.
PROJECT_VARIABLES = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "SANITIZER", "DESTDIR",
                     "CMAKE_TOOLCHAIN_FILE", "XRAYKIT_BUILD_TRACE_FILE")


@dataclass
class Installation:
    share: Path  # Holds runtime/. Either a checkout, or PREFIX/share/xraykit.
    prefix: Path  # For a checkout, the tree that it is built in, which is laid out alike.
    is_checkout: bool = False

    @property
    def runtime(self) -> Path:
        return self.share / "runtime"

    @property
    def analyzer(self) -> Path:
        return self.prefix / "bin/xraykit"

    def sources(self) -> list[Path]:
        """The files whose change calls for configuring again."""
        if not self.is_checkout:
            return [self.prefix / "lib/xraykit/libxraykit_runtime.a"]
        return [file for part in ("analyzer", "formats", "runtime") for file in (self.share / part).rglob("*")
                if file.suffix in (".cpp", ".h", ".txt", ".js", ".css", ".html")]

    def build(self) -> None:
        if not self.is_checkout:
            return
        if not shutil.which("cmake"):
            raise Problem("building xraykit from source takes CMake 4.4 or later; put it on PATH")
        environment = {name: value for name, value in os.environ.items() if name not in PROJECT_VARIABLES}
        if "CXX_FOR_BUILD" in environment:
            environment["CXX"] = environment["CXX_FOR_BUILD"]
        if not (self.prefix / "build.ninja").exists():
            run(["cmake", "-S", self.share, "-B", self.prefix, "-GNinja", "-DCMAKE_BUILD_TYPE=Release"],
                environment)
        run(["cmake", "--build", self.prefix, "--target", "xraykit", "xraykit_runtime"], environment)


def run(command: list[str | Path], environment: dict[str, str] | None = None) -> str:
    result = subprocess.run(command, env=environment, text=True, errors="replace", stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        raise Problem("\n".join(result.stdout.splitlines()[-40:]))
    return result.stdout


def installed_at(prefix: Path) -> Installation | None:
    found = Installation(prefix / "share/xraykit", prefix)
    return found if found.analyzer.is_file() and found.runtime.is_dir() else None


def find(root: Path | None, state: Path) -> Installation | None:
    if root:
        return installed_at(root)
    if (FOLDER.parent / "analyzer/CMakeLists.txt").is_file():
        return Installation(FOLDER.parent, state / "tools", is_checkout=True)
    prefixes = [(FOLDER / "../../..").resolve()]
    # A copy of the installed folder knows where it came from.
    if (FOLDER / "prefix.txt").is_file():
        prefixes.append(Path((FOLDER / "prefix.txt").read_text().rstrip("\n")))
    on_path = shutil.which("xraykit")
    if on_path:
        prefixes.append(Path(on_path).resolve().parents[1])
    return next(filter(None, map(installed_at, prefixes)), None)
