"""Watches the processes that a test has started."""

import time
from pathlib import Path


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def hanging(marker: Path):
    """Waits for a program to write its pid into `marker`, and returns that."""
    wait_until(lambda: marker.exists() and marker.read_text().endswith("\n"))
    return int(marker.read_text())
