import shutil
from pathlib import Path

import pytest

from support import tools
from support.browser import Chromium, Firefox
from support.report_page import ReportPage


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    build = tmp_path_factory.mktemp("page")
    tools.run("cmake", "-S", tools.ROOT / "tests/projects/page", "-B", build, "-G", "Ninja",
              f"-DCMAKE_PROJECT_INCLUDE={tools.PREFIX}/share/xraykit/cmake/XRayKit.cmake",
              env={"SANITIZER": "xray", "XRAYKIT_BUILD_TRACE_FILE": "b.json", "CXX": tools.cxx(tools.CLANG)})
    tools.run("cmake", "--build", build)
    tools.run("ctest", "--test-dir", build, status=8)
    # As a CI artefact: somewhere else, with the build gone.
    moved = shutil.move(build / "xray-report", tmp_path_factory.mktemp("an artefact #1"))
    shutil.rmtree(build)
    return Path(moved)


@pytest.fixture(scope="module", params=[Chromium, pytest.param(Firefox, marks=pytest.mark.slow)])
def window(request):
    with request.param() as browser:
        yield browser


@pytest.fixture
def browser(window):
    window.resize(1400, 900)
    yield window
    assert window.console_errors() == []
    assert not isinstance(window, Chromium) or window.network_requests() == []


@pytest.fixture
def page(browser, report):
    return ReportPage(browser, report / "index.html")
