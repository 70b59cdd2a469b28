"""The workflow in docs/ci.md is valid, and its commands do what the manual says."""

import os
import re
import shutil

import pytest
import yaml

from support import cmake, tools
from support.repository import commit, git, replace

RECIPE = re.search(r"```yaml\n(.*?)```", (tools.ROOT / "docs/ci.md").read_text(), re.S)[1]


@pytest.mark.slow
def test_actionlint_accepts_it():
    tools.run(tools.ROOT / "build/tools/actionlint/bin/actionlint", "-", input=RECIPE)


def test_its_steps_select_explain_and_gate(tmp_path):
    source = shutil.copytree(tools.ROOT / "tests/projects/affected", tmp_path / "source")
    replace(source / "CMakeLists.txt", "enable_testing()", f"include({cmake.MODULE})\nenable_testing()")
    commit(source)
    git(source, "update-ref", "refs/remotes/origin/main", "HEAD")
    steps = {step.get("name", "Build"): step["run"]
             for step in yaml.safe_load(RECIPE)["jobs"]["test"]["steps"] if "run" in step}
    summary = tmp_path / "summary.md"
    env = {"SANITIZER": "xray", "BASELINES": tmp_path / "baselines", "GITHUB_BASE_REF": "main", "CC": "gcc",
           "GITHUB_STEP_SUMMARY": summary, "PATH": f"{tools.XRAYKIT.parent}:{os.environ['PATH']}"}

    def run(name, status=0):
        return tools.run("bash", "-eo", "pipefail", "-c", steps[name], cwd=source, env=env, status=status).stdout

    def pull_request(old, new, status=0):
        git(source, "checkout", ".")
        shutil.rmtree(source / "build")
        replace(source / "post.c", old, new)
        run("Build")
        run("Select the affected tests")
        return re.findall(r"Test +#\d+: (\S+)", run("Run the tests", status))

    for name in ("Build", "Run the tests", "Keep this report as a baseline"):
        run(name)
    assert pull_request("packed", "packed") == []
    run("Gate")
    assert pull_request("return twice(packed);", "for (int i = 0; i < 500; ++i) twice(i);\n return twice(packed);") == [
        "weight"]
    run("Gate", status=1)
    assert summary.read_text().count("Gate FAILED") == 1 and "twice" in summary.read_text()
    # Extra work that the first run alone does, as by chance.
    once = 'int unlink(const char*);\n for (int i = unlink("once") ? 0 : 500; i > 0; --i) twice(i);\n'
    pull_request("return twice(packed);", once + "return twice(packed);")
    (source / "build/once").touch()
    run("Run the tests")
    assert "weight" in run("Gate") and "Gate passed" in summary.read_text()
    assert pull_request("if (kilometres < 100) return 0;", "*(volatile int*)0 = 1;", status=123) == ["zone"]
    run("Explain the failures")
    assert "SIGSEGV" in summary.read_text()
