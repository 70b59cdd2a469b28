#!/usr/bin/env python3
"""Runs after Meson has written build.ninja, and makes the changes that a subproject cannot ask for."""

from __future__ import annotations

import argparse
import os
import re
import shlex
from pathlib import Path


def allow_undefined_symbols(text: str) -> str:
    """As -Db_lundef=false would: clang links a sanitizer's runtime into executables only."""
    return re.sub(r"(?m)^( LINK_ARGS =.*?) -Wl,--no-undefined(?= |$)", r"\1", text)


def add_launcher(text: str, launcher: list[str]) -> str:
    """Meson has no launcher for a subproject to set, and one set of link flags for programs and libraries."""
    words = " ".join(map(shlex.quote, launcher)).replace("$", "$$")
    rules = r"(?m)^rule (c|cpp)_(COMPILER|PCH|LINKER)(_RSP)?\n command ="
    return re.sub(rules, lambda rule: f"{rule[0]} {words}", text)


def inputs_of(text: str, phony: str) -> str:
    """With Meson's own groups written out, since Ninja takes an empty one to be always out of date."""
    edge = re.search(rf"(?m)^build {phony}: phony ?(.*)", text)
    return re.sub(r"\bmeson-(test|benchmark)-prereq\b", lambda group: inputs_of(text, group[0]),
                  edge[1] if edge else "")


def add_last_step(text: str, analyzer: str, trace: str, granularity: str) -> str:
    """A subproject cannot name the project's targets, so it cannot depend on them."""
    words = " ".join(map(shlex.quote, [analyzer, "build-trace", ".", "-o", trace, "--quiet"]))
    command = f"XRAYKIT_TIME_TRACE_GRANULARITY={granularity} {words}"
    output = re.sub(r"[$ :]", r"$\g<0>", trace)
    return (f"{text}\nrule xraykit_build_trace\n command = {command.replace('$', '$$')}\n"
            f" description = Merging the compiler's time traces into $out\n\n"
            f"build {output}: xraykit_build_trace {inputs_of(text, 'all')}\n\ndefault {output}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--allow-undefined", action="store_true")
    parser.add_argument("--launcher", action="append")
    parser.add_argument("--analyzer")
    parser.add_argument("--build-trace")
    parser.add_argument("--granularity")
    arguments = parser.parse_args()
    file = Path(os.environ["MESON_BUILD_ROOT"], "build.ninja")
    text = os.fsdecode(file.read_bytes())
    if arguments.allow_undefined:
        text = allow_undefined_symbols(text)
    if arguments.launcher:
        text = add_launcher(text, arguments.launcher)
    if arguments.build_trace:
        text = add_last_step(text, arguments.analyzer, arguments.build_trace, arguments.granularity)
    file.write_bytes(os.fsencode(text))


if __name__ == "__main__":
    main()
