"""Asks `xraykit plan` what the settings mean, and puts its answer in Meson's terms.

That command checks the settings too. analyzer/launch/switch/plan.h lists the keys of its answer.
"""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import Dict, List

import project
from installation import Installation, run
from settings import Problem, Settings

Answers = Dict[str, List[str]]  # Meson 1.0 runs on Python 3.7.


def ask_analyzer(settings: Settings, tools: Installation, build_root: Path, language: str,
                 compiler: list[str], renew: bool) -> Answers:
    values = {name: settings[name]
              for name in ("sanitizer", "instruction_threshold", "time_trace_granularity", "fail_on", "ignore_test",
                           "ignore_function")}
    values["link_flags"] = "\n".join(settings.link_flags)
    values.update((name, str(settings.path(name))) for name in ("attr_list", "baseline") if settings[name])
    if settings["build_trace_file"]:
        values["build_trace_file"] = str(build_root / settings["build_trace_file"])
    options = [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]
    options += [f"--renew-baseline={str(renew).lower()}", f"--state={settings.state}",
                f"--language={language.replace('pp', '++')}"]
    plan: Answers = defaultdict(list)
    for line in run([tools.analyzer, "plan", *options, "--", *compiler]).splitlines():
        key, _, value = line.partition("\t")
        plan[key].append(value)
    return plan


def common_plan(settings: Settings, tools: Installation, build_root: Path, compilers: Answers) -> Answers:
    """A Meson dependency has one set of flags for every language."""
    if not compilers:
        raise Problem("this project has no C or C++ compiler")
    plans = [ask_analyzer(settings, tools, build_root, language, compiler, index == 0 and settings.is_new("baseline"))
             for index, (language, compiler) in enumerate(compilers.items())]
    if plans[0]["compiler"] != plans[-1]["compiler"]:
        raise Problem(f"'{compilers['c'][0]}' and '{compilers['cpp'][0]}' take different flags, and Meson gives both "
                      "the same. Set CC and CXX to clang and clang++, or to gcc and g++, in a new build directory.")
    return plans[-1]


def plan_without_analyzer(settings: Settings, tools: Installation, compilers: Answers) -> Answers:
    """The other sanitizers are only flags, and not worth building a checkout's analyzer for."""
    rows = map(str.split, (tools.runtime / "instrument_flags.txt").read_text().splitlines())
    table = {row[0]: row[3:] for row in rows if row}
    purposes = [f"sanitize-{word}" for word in settings.switch_words()]
    if not tools.is_checkout or settings["build_trace_file"] or not set(purposes) <= set(table):
        return {}
    is_clang = any("clang" in run([*command, "--version"]) for command in compilers.values())
    return defaultdict(list, {"sanitize": [flag for purpose in purposes for flag in table[purpose]],
                              "sanitize-library": table["link-sanitized-library"] if is_clang else []})


def disguised(flag: str, state: Path) -> str:
    """Meson warns of a flag for which it has an option, though a subproject cannot set that option."""
    if not flag.startswith("-fsanitize="):
        return "-g2" if flag == "-g" else flag
    (state / flag).write_text(flag + "\n")
    return f"@{state / flag}"


def make_answers(settings: Settings, tools: Installation, build_root: Path, compilers: Answers) -> Answers:
    plan = plan_without_analyzer(settings, tools, compilers)
    if not plan:
        tools.build()
        plan = common_plan(settings, tools, build_root, compilers)

    def flags(*keys: str) -> list[str]:
        return [disguised(flag, settings.state) for key in keys for flag in plan[key]]

    answers = {"compile": flags("sanitize", "instrument", "choice", "time-trace"), "exclude": flags("leave-out"),
               "link": flags("sanitize", "link", "input"), "warning": plan["warning"], "report": plan["report"],
               "watch": list(map(str, tools.sources())), "amend": [f"--launcher={word}" for word in plan["launcher"]]}
    if plan["sanitize-library"]:
        answers["amend"].append("--allow-undefined")
    if settings["build_trace_file"]:
        answers["amend"] += [f"--analyzer={tools.analyzer}", f"--granularity={plan['granularity'][0]}",
                             f"--build-trace={build_root / settings['build_trace_file']}"]
    if plan["instrument"]:
        hook_tests(answers, tools, project.TestSetups(settings.source_root))
    return answers


def hook_tests(answers: Answers, tools: Installation, setups: project.TestSetups) -> None:
    answers["analyzer"] = [str(tools.analyzer)]
    answers["wrapper"] = [str(tools.prefix / "lib/xraykit/xraykit-wrap")]
    answers["setup"] = [name for name in setups.names if name not in ("recorded", "unwrapped")]
    if setups.has_default:
        answers["message"] = [
            "this project has a default test setup, so record its tests with: xraykit run -- meson test"]
    else:
        answers["report"].append("--wrapped")
        answers["message"] = ["'meson test' will report. For verdicts or a wrapper: xraykit run -- meson test"]
