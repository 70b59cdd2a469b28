"""A mistake in a setting stops CMake and Meson as they configure, with the same message."""

import pytest

from support import meson
from support.cmake import ONE_TEST, Project, flat


@pytest.mark.parametrize("settings, message", [
    ({"SANITIZER": "xary"}, "SANITIZER cannot be 'xary'. Did you mean 'xray'?"),
    ({"SANITIZER": "address,thread"}, "cannot build with SANITIZER=address,thread."),
    ({"XRAYKIT_FAIL_ON": "calls=5"}, "XRAYKIT_FAIL_ON: 'calls=5' is not a limit; write it like calls=5%"),
    ({"XRAYKIT_FAIL_ON": "calls=1.2.3%"}, "XRAYKIT_FAIL_ON: 'calls=1.2.3%' is not a limit"),
    ({"XRAYKIT_FAIL_ON": "min-calls=5"}, "XRAYKIT_FAIL_ON: the gate has no limit"),
    ({"XRAYKIT_FAIL_ON": "calls=5%"}, "XRAYKIT_FAIL_ON needs a report to compare with."),
    ({"XRAYKIT_BASELINE": "/usr"}, "XRAYKIT_BASELINE names '/usr', which is not a report folder."),
    ({"XRAYKIT_ATTR_LIST": "/absent"}, "XRAYKIT_ATTR_LIST names '/absent', which does not exist"),
    ({"XRAYKIT_INSTRUCTION_THRESHOLD": "-1"}, "takes a number of instructions, such as 200, not '-1'"),
    ({"XRAYKIT_INSTRUCTION_THRESHOLD": "9" * 20}, "takes a number of instructions"),
    ({"XRAYKIT_BUILD_TRACE_FILE": "/usr"}, "XRAYKIT_BUILD_TRACE_FILE names the folder '/usr'"),
    ({"SANITIZER": "address", "LDFLAGS": "-static"}, "cannot build with SANITIZER=address."),
    ({"SANITIZER": "address", "XRAYKIT_FAIL_ON": "calls=5"}, "'calls=5' is not a limit"),
    ({"XRAYKIT_TIME_TRACE_GRANULARITY": "1.2.3ms"}, "takes microseconds or a time with a unit (2ms), not '1.2.3ms'"),
], ids=str)
def test_a_mistake(settings, message, tmp_path):
    settings = {"SANITIZER": "xray"} | settings
    assert message in flat(Project(tmp_path).write(ONE_TEST).configure(env=settings, status=1).stderr)
    assert message in meson.Project(tmp_path).small().setup(status=1, **settings).stdout


def test_off_clears_a_setting_and_line_ends_do_not_count(tmp_path):
    settings = {"SANITIZER": "xray\r\n", "XRAYKIT_FAIL_ON": "off", "XRAYKIT_BASELINE": "OFF",
                "XRAYKIT_BUILD_TRACE_FILE": "Off", "XRAYKIT_TIME_TRACE_GRANULARITY": "0\r\n"}
    project = Project(tmp_path).write(ONE_TEST)
    assert project.configure(env=settings).stderr == ""
    other = meson.Project(tmp_path).small()
    other.setup(**settings)
    for build in (project.binary, other.build):
        rules = (build / "build.ninja").read_text()
        assert "-mfentry" in rules and "build-trace" not in rules


def test_a_baseline_that_is_given_with_the_switch_off_is_copied_later(tmp_path):
    project = Project(tmp_path).write(ONE_TEST)
    project.run_all()
    project.reconfigure(f"-DXRAYKIT_BASELINE={project.report}")
    (project.report / "newer.txt").touch()
    project.reconfigure("-DSANITIZER=off", f"-DXRAYKIT_BASELINE={project.report}")
    project.reconfigure("-DSANITIZER=xray")
    assert (project.binary / "CMakeFiles/XRayKit/baseline/newer.txt").exists()
