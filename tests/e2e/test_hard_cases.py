"""Programs that crash, fork, throw and switch stacks: exact counts, the right tree, the same status."""

import pytest

from support import tracing


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("case", tracing.hard_cases(), ids=lambda case: case.source.stem)
def test_hard_case(case, compiler, level, tmp_path):
    command = case.build(compiler, tmp_path, level)
    case.check(tracing.record(tmp_path / "sampled", *command, status=case.status))
    # With every function on its stubs from its second call, whose paths are then estimates.
    case.check(tracing.record(tmp_path / "cheap", *command, status=case.status, options="timed_calls=1"), tree=False)
    if level == "-O0":
        case.check(tracing.record(tmp_path / "all", *command, status=case.status, options="timing=all"))


@pytest.mark.parametrize("name", ["fibers.c", "fiber_ring.c", "fiber_in_frame.c", "coroutine.cpp", "signal_jump.c"])
def test_slices_nest_across_stack_switches(name, compiler, tmp_path):
    case = tracing.HardCase(tracing.HARD_CASES / name)
    recordings = tracing.record(tmp_path / "recordings", *case.build(compiler, tmp_path))
    events = tracing.trace_events(recordings, tmp_path)
    assert any(event["name"].startswith("probe_") for event in events)
    tracing.assert_slices_nest(events)
    assert max(path.count(";") for path in tracing.paths(recordings)) < 24
