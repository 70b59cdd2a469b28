"""What the user asked for: an option, or else a variable that the build directory remembers."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path


OFF = ("", "off", "none", "no", "false", "0")


class Problem(Exception):
    """Stops the configure step. Its text names the cause and the fix."""


def variable_of(name: str) -> str:
    return "SANITIZER" if name == "sanitizer" else "XRAYKIT_" + name.upper()


class MesonProcess:
    """The Meson that runs us, which tells a script neither its directory nor why it is configuring."""

    def __init__(self) -> None:
        process = Path("/proc", str(os.getppid()))
        known = process.is_dir()
        self.words = os.fsdecode((process / "cmdline").read_bytes()).split("\0") if known else []
        self.directory = (process / "cwd").resolve() if known else Path.cwd()

    def run_by_ninja(self) -> bool:
        return "--internal" in self.words and "regenerate" in self.words

    def sets_option(self, name: str) -> bool:
        return any(f"xraykit:{name}=" in word for word in self.words)


class Settings:
    def __init__(self, options: dict[str, str], source_root: Path, state: Path, link_flags: list[str]) -> None:
        self.link_flags = link_flags
        self.source_root = source_root
        self.state = state  # Our folder in the build directory.
        self._file = state / "settings.json"
        self._meson = MesonProcess()
        self._before = json.loads(self._file.read_text()) if self._file.exists() else {}
        self._entries = {name: self._choose(name, value) for name, value in options.items()}

    def _choose(self, name: str, option: str) -> dict[str, str]:
        before: dict[str, str] = self._before.get(name, {})
        # When Ninja starts Meson, the environment is that of some build, not one meant for us.
        variable = None if self._meson.run_by_ninja() else os.environ.get(variable_of(name))
        if option:
            if before.get("option") == option and not self._meson.sets_option(name):
                return before
            return {"option": option, "value": option, "directory": str(self._meson.directory)}
        if variable is not None:
            return {"value": variable, "directory": str(self._meson.directory)} if variable else {}
        return {} if "option" in before else before

    def __getitem__(self, name: str) -> str:
        value = self._entries[name].get("value", "").strip()
        is_number = name in ("instruction_threshold", "time_trace_granularity")
        return "" if value.lower() in OFF and not is_number else value

    def switch_words(self) -> list[str]:
        """None if it is off, which must be known without an analyzer."""
        words = re.split(r"[,;\s]+", self["sanitizer"].lower())
        return [word for word in words if word not in OFF]

    def is_new(self, name: str) -> bool:
        """Whether this very run of Meson was given it."""
        return self._entries[name] is not self._before.get(name)

    def path(self, name: str) -> Path:
        """A relative path starts where `meson setup` ran, or else at the top of the sources."""
        from_there = Path(self._entries[name]["directory"], os.path.expanduser(self[name]))
        from_top = self.source_root / self[name]
        return (from_top if from_top.exists() and not from_there.exists() else from_there).resolve()

    def remember(self) -> None:
        entries = {name: entry for name, entry in self._entries.items() if entry}
        if entries != self._before:
            self._file.write_text(json.dumps(entries, indent=1))
