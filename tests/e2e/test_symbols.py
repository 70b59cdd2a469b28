"""Names, files and lines, whatever built the binary and whatever happened to it since."""

import json
import resource
import shutil
import struct

import pytest

from support import tools
from support.tracing import record

SOURCES = ["main.cpp", "left/util.cpp", "right/util.cpp"]
PROJECT = tools.ROOT / "tests/projects/symbols"
slow = pytest.mark.slow


def at(file, marker):
    lines = (PROJECT / file).read_text().splitlines()
    return file, next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {marker}"))


EXPECTED = sorted([
    ("main", 1, *at("main.cpp", "main")),
    ("Widget::Widget()", 1, *at("main.cpp", "Widget")),
    ("left()", 1, *at("left/util.cpp", "left")),
    ("right()", 1, *at("right/util.cpp", "right")),
    ("helper(int)", 2, *at("left/util.cpp", "helper")),
    ("helper(int)", 3, *at("right/util.cpp", "helper")),
    ("shared(int)", 2, *at("shared.h", "shared")),
])


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(PROJECT, tmp_path / "a project")


def build(folder, compiler, *flags):
    tools.xraykit("cc", *tools.cxx(compiler).split(), *SOURCES, "-o", "prog", *flags, cwd=folder)
    return folder / "prog"


def functions(folder, **options):
    """What the recordings in `folder` name, and the notices."""
    result = tools.xraykit("account", "--format=json", folder / "recordings", **options)
    rows = json.loads(result.stdout)["functions"]
    return sorted((row["name"], row["count"], (row["file"] or "").removeprefix(f"{folder}/"), row["line"])
                  for row in rows if row["name"] != "inlined(int)"), result.stderr


@pytest.mark.parametrize("flags", [
    "-O0", "-O2 -fuse-ld=gold -fno-pie -no-pie", "-O2 -fuse-ld=mold -gsplit-dwarf",
    "-O2 -flto -fvisibility=hidden", "-O0 -fuse-ld=lld -ffunction-sections -Wl,--gc-sections -gdwarf-4 -gz",
    pytest.param("-O3 -fuse-ld=bfd -ffunction-sections -Wl,--gc-sections", marks=slow),
    pytest.param("-O1 -gsplit-dwarf -gdwarf-4", marks=slow), pytest.param("-O2 -static", marks=slow)])
def test_every_way_to_build_gives_the_same_names(folder, compiler, flags):
    record(folder / "recordings", build(folder, compiler, *flags.split()))
    assert functions(folder) == (EXPECTED, "")


def test_aarch64(folder):
    program = build(folder, "aarch64-linux-gnu-gcc", "-O2")
    record(folder / "recordings", "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program)
    assert functions(folder)[0] == EXPECTED


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = shutil.copytree(PROJECT, tmp_path_factory.mktemp("built") / "project")
    return build(project, "gcc", "-O2", f"-ffile-prefix-map={project}=.")


@pytest.fixture
def program(built, tmp_path):
    """A copy that has been recorded."""
    record(tmp_path / "recordings", shutil.copy(built, tmp_path))
    return tmp_path / "prog"


def is_offsets(found):
    return (sorted(row[1] for row in found) == sorted(row[1] for row in EXPECTED)
            and all(row[0].startswith("prog+0x") for row in found))


def test_static_functions_stay_apart_without_dwarf(program):
    tools.run("strip", "--strip-debug", "--keep-file-symbols", program)
    found, _ = functions(program.parent)
    assert [row[:2] for row in found] == [row[:2] for row in EXPECTED]
    assert [row[2] for row in found if row[0] == "helper(int)"] == ["util.cpp", "util.cpp#2"]


def test_a_stripped_binary_is_named_by_its_own_debug_file(program):
    folder = program.parent
    tools.run("objcopy", "--only-keep-debug", program, folder / "prog.debug")
    tools.run("objcopy", "--strip-all", f"--add-gnu-debuglink={folder}/prog.debug", program)
    assert functions(folder) == (EXPECTED, "")

    build_id = tools.run("readelf", "-n", program).stdout.split("Build ID: ")[1].split()[0]
    stored = folder / f"store/.build-id/{build_id[:2]}/{build_id[2:]}.debug"
    stored.parent.mkdir(parents=True)
    (folder / "prog.debug").rename(stored)
    shutil.copy(tools.XRAYKIT, folder / "prog.debug")
    found, notices = functions(folder)
    assert is_offsets(found) and "is stripped" in notices
    assert functions(folder, env={"XRAYKIT_DEBUG_PATH": f"/absent:{folder}/store"}) == (EXPECTED, "")


@pytest.mark.parametrize("change, notice", [
    (lambda program: shutil.copy(tools.XRAYKIT, program), "build id mismatch"),
    (lambda program: program.unlink(), "No such file"),
    (lambda program: program.write_text("text"), "not an ELF")])
def test_a_binary_that_changed_names_nothing(program, change, notice):
    change(program)
    found, notices = functions(program.parent)
    assert is_offsets(found) and notice in notices and str(program) in notices


def test_more_binaries_than_descriptors(built, tmp_path):
    for number in range(100):
        (tmp_path / f"prog{number}").hardlink_to(built)
    tools.run("sh", "-c", 'for program in ./prog*; do "$program"; done', cwd=tmp_path,
              env={"XRAYKIT_DIR": tmp_path / "recordings"})
    found, _ = functions(tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24)))
    assert found == [(name, 100 * count, *place) for name, count, *place in EXPECTED]


def test_the_name_filter_gives_the_ranges_of_the_symbol_table(built, tmp_path):
    tools.run("sh", "-c", '"$0" filter-functions "$1" --exclude="h?lper" >ranges', tools.XRAYKIT, built,
              cwd=tmp_path)
    ranges = list(struct.iter_unpack("<QQ", (tmp_path / "ranges").read_bytes()))
    table = tools.run("nm", "-nS", built).stdout
    symbols = [line.split() for line in table.splitlines() if "6helper" in line]
    assert ranges == [(int(start, 16), int(start, 16) + int(size, 16)) for start, size, *_ in symbols]
    assert len(ranges) == 2
    assert "absent" in tools.xraykit("filter-functions", tmp_path / "absent", status=1).stderr
