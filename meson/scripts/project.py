"""Facts about the user's project that Meson does not tell a subproject, read from its meson.build files.

They are needed while the project is half configured: `meson introspect` has nothing yet, Meson's parser is no
public interface, and a subproject cannot ask about its parent. Only string literals and call names are read.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

TOKEN = re.compile(r"'''.*?'''|'(?:\\.|[^'\\\n])*'|#[^\n]*|\w+|\S", re.DOTALL)
OUR_MARKS = ("scripts/amend_ninja.py", "meson/scripts/amend_ninja.py")
SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx"}


def own_files(root: Path, with_subprojects: bool = False) -> Iterator[Path]:
    """Leaves out build directories, hidden folders and xraykit itself."""
    for directory, folders, files in os.walk(root):
        is_foreign = "meson-private" in folders or any(Path(directory, mark).exists() for mark in OUR_MARKS)
        folders[:] = [name for name in folders if not is_foreign and not name.startswith(".")
                      and (with_subprojects or name != "subprojects")]
        if not is_foreign:
            yield from (Path(directory, name) for name in files)


def includes_our_headers(root: Path) -> bool:
    for file in own_files(root):
        if file.suffix.lower() in SOURCE_SUFFIXES and file.is_file() and os.access(file, os.R_OK):
            with file.open("rb") as source:
                if re.search(rb'include *[<"]xraykit/', source.read(16384)):
                    return True
    return False


def calls(root: Path, functions: set[str], with_subprojects: bool = False) -> Iterator[list[str]]:
    """The tokens between the parentheses of each call."""
    for file in own_files(root, with_subprojects):
        if file.name != "meson.build" or not file.is_file():
            continue
        tokens = [token for token in TOKEN.findall(file.read_text(errors="replace")) if token[0] != "#"]
        for start in range(len(tokens) - 1):
            if tokens[start] in functions and tokens[start + 1] == "(":
                yield up_to_closing(tokens, start + 2)


def up_to_closing(tokens: list[str], start: int) -> list[str]:
    depth = 1
    for end in range(start, len(tokens)):
        depth += {"(": 1, ")": -1}.get(tokens[end], 0)
        if depth == 0:
            return tokens[start:end]
    return []


class Languages:
    def __init__(self, root: Path) -> None:
        self.enabled = self._named_in(calls(root, {"project", "add_languages"}))
        lines = (call for call in calls(root, {"add_project_dependencies"}) if "xraykit" in "".join(call))
        # A C project built with CC=clang must not be held to the g++ that it never uses.
        self.instrumented = self._named_in(lines) or self.enabled or ["c", "cpp"]

    @staticmethod
    def _named_in(found: Iterator[list[str]]) -> list[str]:
        words = {token for call in found for token in call}
        return [language for language in ("c", "cpp") if f"'{language}'" in words]


class TestSetups:
    def __init__(self, root: Path) -> None:
        found = [call for call in calls(root, {"add_test_setup"}, with_subprojects=True) if call]
        self.names = sorted({call[0][1:-1] for call in found if re.fullmatch(r"'[A-Za-z_]\w*'", call[0])})
        # Meson allows one default setup in the whole build.
        self.has_default = any(re.search(r" is_default : (?!false\b)", " ".join(call)) for call in found)
