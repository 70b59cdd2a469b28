#!/usr/bin/env python3
"""Turns the settings into flags and hooks, for switch/meson.build. Prints lines of KEY<tab>VALUE.

`survey` runs first, and is all that runs with everything off. `prepare` follows with the project's compilers.
"""

from __future__ import annotations

import argparse
import shutil
import sys
from pathlib import Path

sys.dont_write_bytecode = True  # This folder is in the user's source tree.

import installation  # noqa: E402
import project  # noqa: E402
from plan import Answers, make_answers  # noqa: E402
from settings import Problem, Settings  # noqa: E402


def answer(key: str, *values: object) -> None:
    for value in values:
        print(f"{key}\t{value}")


def pairs(words: list[str]) -> list[tuple[str, str]]:
    return [(key, value) for key, _, value in (word.partition("=") for word in words)]


def survey(settings: Settings, found: installation.Installation | None, source_root: Path) -> None:
    words = settings.switch_words()
    headers = ["-isystem", (found.runtime if found else installation.FOLDER) / "include"]
    answer("headers", *headers)
    # With the switch off, compile commands must not change, unless the project plainly needs the headers.
    if "xray" in words or project.includes_our_headers(source_root):
        answer("compile", *headers)
    if "xray" not in words and settings.is_new("baseline"):
        shutil.rmtree(settings.state / "baseline", ignore_errors=True)  # To be copied when it is needed.
    if not words and not settings["build_trace_file"]:
        settings.remember()
        return
    if not found:
        raise Problem("cannot find the rest of xraykit. Put its bin folder on PATH, or name the prefix under "
                      "which it is installed with -Dxraykit:root=PREFIX.")
    languages = project.Languages(source_root)
    answer("language", *languages.instrumented)
    if words and "cpp" in languages.enabled and "cpp" not in languages.instrumented:
        answer("warning", "the line that uses xraykit names only 'c', so C code that is linked with C++ will "
               "lack its runtime. Enable 'cpp' before that line, and give it language: ['c', 'cpp'].")
    if not sys.platform.startswith("linux"):
        raise Problem("xraykit runs only on Linux. Configure with SANITIZER=off here.")
    if found.is_checkout and ("xray" in words or settings["build_trace_file"]) and not found.analyzer.exists():
        answer("message", "building xraykit from source, which takes a few minutes, once")


def by_language(words: list[str]) -> Answers:
    commands: Answers = {}
    for language, word in pairs(words):
        commands.setdefault(language, []).append(word)
    return commands


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["survey", "prepare"])
    for folder in ("--source-root", "--build-root", "--state"):
        parser.add_argument(folder, type=Path, required=True)
    for repeated in ("--option", "--compiler", "--link-flag"):
        parser.add_argument(repeated, action="append", default=[])
    arguments = parser.parse_args()

    settings = Settings(dict(pairs(arguments.option)), arguments.source_root, arguments.state, arguments.link_flag)
    found = installation.find(settings.path("root") if settings["root"] else None, arguments.state)
    if arguments.step == "survey":
        survey(settings, found, arguments.source_root)
    elif found:
        compilers = by_language(arguments.compiler)
        for key, values in make_answers(settings, found, arguments.build_root, compilers).items():
            answer(key, *values)
        settings.remember()


if __name__ == "__main__":
    try:
        main()
    except (Problem, OSError) as problem:
        sys.exit(str(problem) if str(problem).startswith("xraykit") else f"xraykit: {problem}")
