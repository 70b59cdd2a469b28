"""The seeded run of each fuzz target, under a memory cap. scripts/fuzz does the long runs."""

import pytest

from support import fuzz_seeds, tools

DRIVER = tools.PREFIX.parent / "bin/xraykit_seeded_fuzz"


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seeds")
    fuzz_seeds.make(folder)
    return folder


@pytest.mark.parametrize("target", ["basic", "fdr", "profiling", "sleds", "recording", "text"])
def test_mutated_inputs_are_read_or_refused(seeds, target):
    result = tools.run("prlimit", f"--as={2**30}", DRIVER, target, 1500, *sorted((seeds / target).iterdir()))
    accepted, refused = map(int, result.stdout.split())
    assert accepted > 0 and refused > 0
