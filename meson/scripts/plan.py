"""What a build gets when something is switched on."""

from __future__ import annotations

import re
import shutil
from collections import defaultdict
from pathlib import Path

import project
from compilers import Compiler, FlagTable, switch_words
from installation import Installation, run
from settings import Problem, Settings

MICROSECONDS = {"ns": 0.001, "": 1, "us": 1, "µs": 1, "ms": 1000, "s": 1000000}


class Plan:
    def __init__(self, settings: Settings, tools: Installation, compiler: Compiler, build_root: Path) -> None:
        self.settings = settings
        self.tools = tools
        self.compiler = compiler
        self.build_root = build_root
        self.table = FlagTable(tools.runtime)
        self.answers: dict[str, list[object]] = defaultdict(list)

    def make(self) -> dict[str, list[object]]:
        words = switch_words(self.settings["sanitizer"])
        for word in words:
            if word == "xray":
                self.instrument()
            else:
                self.sanitize(word)
        if self.settings["build_trace_file"]:
            self.trace_build()
        if "xray" in words:
            self.hook_tests()
        # Every mistake in the settings has been found by now, before the slow step.
        if "xray" in words or self.settings["build_trace_file"]:
            self.tools.build()
            self.answers["watch"] += self.tools.sources()
        if "xray" in words:
            self.link_runtime()
        return self.answers

    def flags(self, purpose: str, value: object = "") -> list[str]:
        return [self.disguised(flag) for flag in self.table.flags(purpose, self.compiler, str(value))]

    def disguised(self, flag: str) -> str:
        """Meson warns of a flag for which it has an option, though a subproject cannot set that option."""
        if not flag.startswith("-fsanitize="):
            return "-g2" if flag == "-g" else flag
        response_file = self.settings.state / flag
        response_file.write_text(flag + "\n")
        return f"@{response_file}"

    def sanitize(self, word: str) -> None:
        self.answers["compile"] += self.flags("sanitize-" + word)
        self.answers["link"] += self.flags("sanitize-" + word)
        if self.flags("link-sanitized-library"):
            self.answers["amend"].append("--allow-undefined")

    def instrument(self) -> None:
        if not self.flags("instrument"):
            raise Problem(f"cannot instrument with '{self.compiler}': that takes clang or GCC, compiling for "
                          "64-bit Linux on x86-64 or AArch64. Use one of those, or set SANITIZER=off.")
        if self.compiler.family == "clang" and self.compiler.version < 14:
            raise Problem(f"cannot instrument with clang {self.compiler.version}; use clang 14 or later")
        self.answers["compile"] += self.flags("instrument")
        self.answers["exclude"] += self.flags("leave-out")
        threshold = self.settings["instruction_threshold"]
        if threshold:
            if not re.fullmatch("[0-9]+", threshold):
                raise Problem(f"the instruction threshold is a number, such as 200, not '{threshold}'")
            self.choose("threshold", threshold, "the instruction threshold")
        if self.settings["attr_list"]:
            file = self.settings.path("attr_list")
            if not file.is_file():
                raise Problem(f"the attribute list '{file}' does not exist")
            self.choose("attr-list", file, "the attribute list")

    def choose(self, purpose: str, value: object, what: str) -> None:
        self.answers["compile"] += self.flags(purpose, value)
        if not self.flags(purpose):
            self.answers["warning"].append(
                f"{what} takes clang on x86-64, and is ignored here. Use dependency('xraykit-exclude'), "
                "or run the tests with XRAYKIT_OPTIONS=exclude=GLOB.")

    def link_runtime(self) -> None:
        folder = self.settings.state / "link"
        run([self.tools.analyzer, "stage-runtime", folder, *self.compiler.command])
        self.answers["link"] += self.flags("link")
        self.answers["link"] += [folder / "analyzer_path.o", folder / "libxraykit_runtime.a"]
        launcher = [self.tools.analyzer, "adjust", self.compiler.family, self.compiler.processor,
                    self.compiler.version]
        self.answers["amend"] += [f"--launcher={word}" for word in launcher]

    def trace_build(self) -> None:
        granularity = self.settings["time_trace_granularity"] or "500"
        quantity = re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+) *(\D*)", granularity.lower())
        if not quantity or quantity[2] not in MICROSECONDS:
            raise Problem("XRAYKIT_TIME_TRACE_GRANULARITY takes microseconds or a time with a unit (2ms), "
                          f"not '{granularity}'")
        microseconds = round(float(quantity[1]) * MICROSECONDS[quantity[2]])
        file = self.build_root / self.settings["build_trace_file"]
        self.answers["compile"] += self.flags("time-trace", microseconds)
        self.answers["amend"] += [f"--analyzer={self.tools.analyzer}", f"--build-trace={file}",
                                  f"--granularity={microseconds}"]
        self.answers["report"].append(f"--build-trace={file}")

    def hook_tests(self) -> None:
        setups = project.TestSetups(self.settings.source_root)
        self.answers["analyzer"].append(self.tools.analyzer)
        self.answers["wrapper"].append(self.tools.prefix / "lib/xraykit/xraykit-wrap")
        self.answers["setup"] += [name for name in setups.names if name not in ("recorded", "unwrapped")]
        if setups.has_default:
            self.answers["message"].append(
                "this project has a default test setup, so record its tests with: xraykit run -- meson test")
        else:
            self.answers["report"].append("--wrapped")
            self.answers["message"].append(
                "'meson test' will report. For verdicts or a wrapper: xraykit run -- meson test")
        if self.settings["baseline"]:
            self.answers["report"].append(f"--baseline={self.copy_baseline()}")
        for limit in re.findall(r"[^,;\s]+", self.settings["fail_on"].lower()):
            if not self.settings["baseline"]:
                raise Problem("XRAYKIT_FAIL_ON needs a report to compare with. Set XRAYKIT_BASELINE too.")
            if not re.fullmatch(r"(calls|time)=[0-9]*\.?[0-9]+%?|min-(calls|time)=[0-9.]+\w*", limit):
                raise Problem(f"XRAYKIT_FAIL_ON takes limits such as calls=5% or time=20%, not '{limit}'")
            self.answers["report"].append(f"--fail-on={limit}")

    def copy_baseline(self) -> Path:
        """It is copied when it is given, so it may be this directory's own last report."""
        source, copy = self.settings.path("baseline"), self.settings.state / "baseline"
        if copy.exists() and not self.settings.is_new("baseline"):
            return copy
        if not (source / "summary.json").is_file():
            raise Problem(f"the baseline '{source}' is not a report folder; name an earlier xray-report")
        fresh = copy.with_suffix(".new")
        shutil.rmtree(fresh, ignore_errors=True)
        shutil.copytree(source, fresh, copy_function=shutil.copyfile)
        shutil.rmtree(copy, ignore_errors=True)
        fresh.rename(copy)
        return copy
