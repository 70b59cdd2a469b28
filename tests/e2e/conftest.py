import ctypes
import shutil
import signal

import pytest

pytest.register_assert_rewrite("support")

from support import tools  # noqa: E402


def pytest_configure():
    # Under nohup or in a background job these are ignored, and the programs that tests send them to would inherit that.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            ctypes.CDLL(None).signal(number, None)  # Python's own takes the main thread, which xdist may not give us.


def pytest_collection_modifyitems(config, items):
    if not tools.ALL:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


# Build trees, recordings and reports add up to many gigabytes, so only a failure's are kept.
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    item.has_failed = getattr(item, "has_failed", False) or report.failed


@pytest.fixture
def tmp_path(tmp_path, request):
    yield tmp_path
    if not request.node.has_failed:
        shutil.rmtree(tmp_path, ignore_errors=True)


@pytest.fixture(autouse=True, scope="session")
def shared_folders(tmp_path_factory, request):
    yield
    if request.session.testsfailed == 0:
        shutil.rmtree(tmp_path_factory.getbasetemp(), ignore_errors=True)


@pytest.fixture(params=tools.COMPILERS, scope="session")
def compiler(request):
    return request.param


@pytest.fixture(scope="session")
def scenarios(compiler, tmp_path_factory):
    """The program of tests/programs/runtime/scenarios.c."""
    return tools.build(compiler, tmp_path_factory.mktemp("scenarios") / "scenarios",
                       tools.ROOT / "tests/programs/runtime/scenarios.c")
