"""Seeded one-line changes to C and C++ sources, of each kind that `xraykit affected` tells apart."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SWAPS = [(" == ", " != "), (" != ", " == "), (" < ", " >= "), (" > ", " <= "), (" + ", " - "), (" * ", " + "),
         (" && ", " || "), ("true", "false"), ("if (", "if (!")]
NUMBER = re.compile(r"(?<![\w.\\'\"\[])\d+(?![\w.\]])")
MEMBER = re.compile(r"^(\s+)(?:int|long|double|size_t|std::size_t|unsigned)( \w+;)")


@dataclass(frozen=True)
class Mutation:
    kind: str  # body, macro, type, table or initialiser
    file: Path
    line: int  # From 0.
    text: str

    def apply(self) -> None:
        lines = self.file.read_text().split("\n")
        lines[self.line] = self.text
        self.file.write_text("\n".join(lines))


def _kinds(lines: list[str]) -> Iterator[str]:
    """What each line is part of, judged by what stands before the braces around it."""
    scopes: list[str] = []
    head = ""
    for line in lines:
        inner = next((scope for scope in scopes if scope in ("body", "table")), scopes[-1] if scopes else "")
        yield "macro" if line.startswith("#") else inner or ("body" if ") {" in line else "initialiser")
        for letter in "" if line.startswith("#") else re.sub(r"""'(\\.|.)'|"(\\.|[^"])*"|//.*""", "", line):
            if letter == "{":
                scopes.append("table" if head.rstrip().endswith("=") else "body" if ")" in head
                              else "type" if re.search(r"\b(struct|class|enum|union)\b", head) else "")
            elif letter == "}" and scopes:
                scopes.pop()
            head = "" if letter in "{};" else head + letter


def _changes(kind: str, line: str) -> Iterator[str]:
    if kind == "macro" and not line.startswith("#define"):
        return
    if number := NUMBER.search(line):
        yield line[:number.start()] + str(int(number[0]) // 2 if int(number[0]) > 1 else 7) + line[number.end():]
    if kind == "type" and MEMBER.match(line):
        yield MEMBER.sub(r"\1char\2", line)
    if kind in ("body", "macro"):
        yield from (line.replace(old, new, 1) for old, new in SWAPS if old in line)


def mutations(files: list[Path], seed: int) -> dict[str, list[Mutation]]:
    """All of them by kind, shuffled. Some will not compile."""
    found: dict[str, list[Mutation]] = {}
    for file in sorted(files):
        text = file.read_text()
        lines = re.sub(r"/\*.*?\*/", lambda comment: "\n" * comment[0].count("\n"), text, flags=re.S).split("\n")
        for number, (kind, line, whole) in enumerate(zip(_kinds(lines), lines, text.split("\n"))):
            if line == whole and "//" not in line:
                found.setdefault(kind, []).extend(Mutation(kind, file, number, new) for new in _changes(kind, line))
    for kind in sorted(found):
        random.Random(seed).shuffle(found[kind])
    return found
