"""Programs that crash, fork, throw and switch stacks: exact counts, the right tree, the same status."""

import pytest

from support import tracing


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("case", tracing.hard_cases(), ids=lambda case: case.source.stem)
def test_hard_case(case, compiler, level, tmp_path):
    command = case.build(compiler, tmp_path, level)
    case.check(tracing.record(tmp_path / "sampled", *command, status=case.status))
    if level == "-O0":
        case.check(tracing.record(tmp_path / "all", *command, status=case.status, options="timing=all"))
