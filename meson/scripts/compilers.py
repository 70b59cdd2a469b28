"""The user's compilers, and the flags that runtime/instrument_flags.txt gives them."""

from __future__ import annotations

import difflib
import re
import subprocess
from pathlib import Path

from settings import Problem

TARGET_FLAG = re.compile(r"(--?target|--sysroot|--gcc-toolchain|--gcc-install-dir)(=.*)?|-m(32|x32|64)")


class Compiler:
    def __init__(self, command: list[str], flags: list[str], runtime: Path) -> None:
        self.command = command + target_flags(flags)
        probe = [*self.command, "-E", "-P", "-x", "c", str(runtime / "identify_compiler.txt")]
        output = subprocess.run(probe, capture_output=True, text=True, errors="replace").stdout
        identity = re.search(r"xraykit_target\s+(\w+)\s+(\w+)\s+(\d+)", output)
        self.family, self.processor, version = identity.groups() if identity else ("other", "other", "0")
        self.version = int(version)

    def __str__(self) -> str:
        return " ".join(self.command)


def target_flags(flags: list[str]) -> list[str]:
    kept = []
    for flag, following in zip(flags, flags[1:] + [""]):
        if TARGET_FLAG.fullmatch(flag):
            kept += [flag] if "=" in flag or flag.startswith("-m") else [flag, following]
    return kept


def common_compiler(compilers: list[Compiler]) -> Compiler:
    """A Meson dependency has one set of flags for every language."""
    if not compilers:
        raise Problem("xraykit needs a project with a C or C++ compiler")
    if len({(compiler.family, compiler.processor) for compiler in compilers}) > 1:
        raise Problem(f"'{compilers[0]}' and '{compilers[1]}' take different flags, and Meson gives both the "
                      "same. Set CC and CXX to clang and clang++, or to gcc and g++, in a new build "
                      "directory.")
    return compilers[-1]


class FlagTable:
    def __init__(self, runtime: Path) -> None:
        lines = (runtime / "instrument_flags.txt").read_text().splitlines()
        self._rows = [line.split() for line in lines if line.strip() and not line.startswith("#")]

    def flags(self, purpose: str, compiler: Compiler, value: str = "") -> list[str]:
        return [flag.replace("@", value) for row in self._rows for flag in row[3:]
                if row[0] == purpose and row[1] in ("*", compiler.family)
                and row[2] in ("*", compiler.processor)]

    def check_switch(self, words: list[str]) -> None:
        known = ["xray"] + [row[0].split("-", 1)[1] for row in self._rows if row[0].startswith("sanitize-")]
        for word in words:
            if word not in known:
                near = difflib.get_close_matches(word, known, 1)
                hint = f" Did you mean '{near[0]}'?" if near else ""
                raise Problem(f"SANITIZER cannot be '{word}'.{hint} "
                              f"Choose from {', '.join(known)}, joined by commas, or off.")


def switch_words(value: str) -> list[str]:
    words = re.split(r"[,;\s]+", value.lower())
    return [word for word in dict.fromkeys(words) if word not in ("", "off", "none", "no", "false", "0")]
