"""The layering check refuses an include that points the wrong way."""

import shutil

import pytest

from support import tools


@pytest.mark.parametrize("file, header, status", [
    ("analyzer/report/new.cpp", "model/run.h", 0),
    ("analyzer/model/new.cpp", "report/summary.h", 1),
    ("analyzer/write/page/new.h", "read/input.h", 1),
    ("analyzer/launch/ctest/new.cpp", "launch/meson/results.h", 1),
    ("analyzer/unlisted/new.cpp", "support/text.h", 1),
    ("runtime/core/new.cpp", "runtime/recorder/lane.h", 1),
    ("runtime/base/new.cpp", "support/text.h", 1),
    ("formats/new.h", "support/text.h", 1),
])
def test_an_include(file, header, status, tmp_path):
    for folder in ("analyzer", "runtime", "formats", "docs", "scripts", file.rpartition("/")[0]):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    for name in ("scripts/check-layers", "docs/development.md"):
        shutil.copy(tools.ROOT / name, tmp_path / name)
    (tmp_path / file).write_text(f'#include "{header}"\n')
    assert (file in tools.run(tmp_path / "scripts/check-layers", status=status).stdout) == bool(status)
