"""Clicks through the page of a real suite's report, and of generated ones with awkward shapes."""

import json
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.color import Color

from support import generated_report, reports, tools
from support.report_page import ROW_PIXELS, ReportPage
from support.reports import merged

HOSTILE_TEST = """</script><img src=x onerror=alert(1)> "&amp;' #?%20"""
HOSTILE_FUNCTION = "<img/src=x/onerror=alert(2)></script><!--"
SORTED_PRICES = "shop::sorted_prices(int)"
CHEAPER = "shop::cheaper(int, int)"


def test_the_last_stacks_of_crashed_and_hung_tests_come_first(page):
    crashed, hung = page.browser.texts("main > *")[:2]
    assert crashed.index("shop::descend<int>(int)") < crashed.index("Suite_Crashes_Test::TestBody()")
    assert "× 40" in crashed and "suite.cpp:" in crashed
    assert "SIGSEGV" in crashed and "if (levels == 0) raise" not in crashed, "sources are kept only on request"
    assert "Hangs" in hung and "shop::wait_for_stock(unsigned int)" in hung


def test_the_overview_has_the_build_and_says_what_is_missing(page):
    assert "suite.cpp" in page.text().partition("Slowest steps")[2]
    assert "1 test left no trace" in page.text()
    assert "Perfetto" in page.text()


def test_tests_show_their_verdicts_and_sort_and_search(page):
    page.click("Tests")
    rows = page.table()
    assert [rows[name]["Verdict"] for name in ("Sorts", "Fails", "Crashes")] == ["passed", "failed", "failed"]
    assert next(iter(rows)) == "Hangs"
    page.click("Test", "thead")
    assert list(page.table()) == sorted(rows, key=str.lower)
    page.search("SORT")
    assert list(page.table()) == ["Sorts"]


def test_call_counts_are_those_of_the_summary(page, report):
    page.click("Functions")
    page.click("Fold libraries")
    page.click("Full names")
    while page.browser.find_all("button.more"):
        page.browser.find("button.more").click()
    shown = {name: row["Calls"] for name, row in page.table().items()}
    stored = json.loads((report / "summary.json").read_text())["functions"]
    assert len(stored) > 100
    assert shown == {row["name"]: f"{row['count']:,}" if row["count"] else "–" for row in stored}


def test_libraries_are_folded_until_one_switch_unfolds_them(page):
    page.click("Functions")
    assert not [name for name in page.table() if name.startswith(("std::sort", "std::vector"))]
    page.click(CHEAPER)
    assert SORTED_PRICES in page.panel_table("Callers")
    page.click("Fold libraries")
    assert SORTED_PRICES not in page.panel_table("Callers")
    page.search("std::sort")
    assert any(name.startswith("std::sort<") for name in page.table())


def test_instantiations_are_grouped_on_request(page):
    page.click("Functions")
    page.search("twice")
    assert sorted(page.table()) == [
        "shop::twice<double>(double const&)", "shop::twice<int>(int const&)",
        "shop::twice<std::string>(std::string const&)"]
    assert any("basic_string" in link.get_attribute("title") for link in page.browser.find_all("td a"))
    page.click("Group templates")
    assert {name: row["Calls"] for name, row in page.table().items()} == {"shop::twice<...>": "2,502"}
    page.click("shop::twice<...>")
    assert len(page.panel_table("Instantiations")) == 3


def test_a_function_leads_to_its_callers_callees_and_tests(page):
    page.click("Functions")
    page.click(SORTED_PRICES)
    assert "suite.cpp:" in page.text("aside")
    assert page.browser.find_all("aside .histogram")
    assert set(page.panel_table("Callers")) == {
        "Suite_Sorts_Test::TestBody()", "Suite_CountsInThreads_Test::TestBody()"}
    assert page.panel_table("Callees")["shop::twice<int>(int const&)"]["Calls"].lstrip("~") == "2,500"
    assert set(page.panel_table("Reached by 2 tests")) == {"Sorts", "CountsInThreads"}
    page.click("Sorts", "aside")
    assert page.panel_table("Callees")["shop::twice<int>(int const&)"]["Calls"].lstrip("~") == "2,000"
    page.browser.driver.back()
    page.settle()
    assert page.text("h1") == "All tests"


def test_the_flame_graph_zooms_by_mouse_in_both_directions(page):
    page.click("Hangs")
    page.click("Flame graph")

    def click_row(row):
        canvas = page.browser.find("canvas")
        offset = ROW_PIXELS * (row + 0.5) - canvas.size["height"] / 2
        ActionChains(page.browser.driver).move_to_element_with_offset(canvas, 0, offset).click().perform()
        return page.chart_selection()

    assert click_row(3).startswith("shop::wait_for_stock")
    assert "suite.cpp" in page.text(".tooltip")
    page.click("Bottom-up")
    assert click_row(1).startswith("shop::wait_for_stock")
    assert click_row(2).startswith("Suite_Hangs_Test::TestBody")


def test_a_chart_scales_pans_and_highlights(page):
    page.click("Sorts")
    page.click("Timeline")
    canvas, driver = page.browser.find("canvas"), page.browser.driver
    wheel = ScrollOrigin.from_element(canvas), 0, -100
    whole = page.chart_picture()
    scale = ActionChains(driver).key_down(Keys.CONTROL).scroll_from_origin(*wheel).key_up(Keys.CONTROL)
    for gesture in (scale, ActionChains(driver).drag_and_drop_by_offset(canvas, 100, 0)):
        before = page.chart_picture()
        gesture.perform()
        page.browser.wait(lambda: page.chart_picture() != before)
    page.click("Reset zoom")
    page.browser.wait(lambda: page.chart_picture() == whole)
    page.search("sorted_prices")
    assert page.chart_picture() != whole


def test_recursion_is_one_bar_until_asked_otherwise(browser, tmp_path):
    page = ReportPage(browser, merged(tmp_path, [generated_report.cycle("recursion", 1, 50)]), "#view=flame")
    assert page.chart_rows() == 1 + 1
    page.click("Merge recursion")
    assert page.chart_rows() == 1 + 50


def test_the_page_works_by_keyboard_alone(page):
    def tab_to(wanted):
        for _ in range(60):
            page.browser.driver.switch_to.active_element.send_keys(Keys.TAB)
            focused = page.browser.driver.switch_to.active_element
            if wanted in (focused.tag_name, focused.text):
                return
        pytest.fail(f"Tab never reached {wanted}")

    tab_to("Flame graph")
    page.press(Keys.ENTER)
    tab_to("canvas")
    page.press(Keys.DOWN, Keys.DOWN, Keys.RIGHT)
    chosen = page.chart_selection().partition(" · ")[0]
    before = page.chart_picture()
    page.press(Keys.ENTER)
    page.browser.wait(lambda: page.chart_picture() != before)
    page.press("d")
    assert page.text("aside h2") == chosen
    page.press(Keys.ESCAPE)
    assert not page.browser.find("aside").is_displayed()
    assert page.browser.driver.switch_to.active_element.tag_name == "canvas"


def test_a_timeline_has_a_lane_for_each_thread(page):
    page.click("CountsInThreads")
    page.click("Timeline")
    page.browser.find("canvas").send_keys(Keys.DOWN)
    lanes = {page.chart_selection()}
    for _ in range(30):
        page.press(Keys.DOWN)
        lanes.add(page.chart_selection())
    assert len([lane for lane in lanes if lane.startswith("▾ suite (")]) == 2
    assert any("<b>worker</b>" in lane for lane in lanes)


def test_hostile_names_stay_text_and_every_linked_file_exists(page, report):
    page.click("Tests")
    page.click(HOSTILE_TEST)
    assert HOSTILE_TEST in page.text("h1")
    page.click("Functions")
    page.click(HOSTILE_FUNCTION)
    page.click("Overview")
    assert page.text("aside h2") == HOSTILE_FUNCTION
    assert page.browser.find_all("img, b") == []
    files = [unquote(urlparse(link.get_attribute("href")).path) for link in page.browser.find_all(".files a")]
    assert any(file.endswith("trace.json.gz") for file in files)
    assert all(Path(file).is_file() for file in files)


def test_the_theme_follows_the_system_until_it_is_chosen(browser, report):
    if not hasattr(browser, "prefer_scheme"):
        pytest.skip("this browser's driver cannot change the system's theme")

    def is_dark():
        colour = browser.find("body").value_of_css_property("background-color")
        return Color.from_string(colour).green < 128

    browser.prefer_scheme("dark")
    page = ReportPage(browser, report / "index.html")
    assert is_dark()
    page.click("Light theme")
    assert not is_dark()
    ReportPage(browser, report / "index.html")
    assert not is_dark(), "the choice is kept"
    browser.driver.execute_script("localStorage.clear()")
    browser.prefer_scheme("light")


def test_a_small_report_needs_only_its_page(browser, report, tmp_path):
    page = ReportPage(browser, Path(shutil.copy(report / "index.html", tmp_path)))
    page.click("Sorts")
    page.click("Functions")
    assert page.table()["shop::twice<int>(int const&)"]["Calls"].lstrip("~") == "2,000"
    page.click("Overview")
    assert not browser.find_all(".files a"), "they would lead nowhere"
    assert all("folder.js" in error for error in browser.console_errors())


def test_a_mangled_address_shows_the_overview(browser, report):
    page = ReportPage(browser, report / "index.html", "#view=constructor&test=../x&fn=length&theme=%00")
    assert "Hottest functions" in page.text()


def test_a_large_report_loads_tests_from_beside_the_page(browser, tmp_path):
    index = merged(tmp_path, generated_report.suite(tests=40, functions=4000, paths_each=3000))
    outside = next(index.parent.glob("tests/*/page.js")).parent.name
    fragment = f"#test=tests/{outside}&view=functions"
    assert len(ReportPage(browser, index, fragment).table()) == 100

    page = ReportPage(browser, Path(shutil.copy(index, tmp_path)), fragment)
    assert "Keep the report's folder beside this page" in page.text()
    assert all("ERR_FILE_NOT_FOUND" in error for error in browser.console_errors())
    page.click("All tests")
    assert "4,000 functions" in page.text()


def test_a_tree_100000_deep_is_drawn_to_its_end(browser, tmp_path):
    index = merged(tmp_path, [generated_report.cycle("deep", 2, 100_000)])
    page = ReportPage(browser, index, "#view=functions")
    page.click(generated_report.function(0)["name"].replace(generated_report.STRING, "std::string"))
    page.click("Flame graph")
    assert [row["Calls"] for row in page.panel_table("Callees").values()] == ["50,000"]
    assert page.chart_rows() > 99_000
    page.click("Bottom-up")
    page.click("deep", "aside")
    page.click("Timeline")
    assert "left out" in page.text()


def test_an_empty_report_says_why(browser, tmp_path):
    tools.xraykit("run", "-o", tmp_path / "report", "--", "true")
    page = ReportPage(browser, tmp_path / "report/index.html")
    assert "No calls were recorded" in page.text() and "xraykit cc" in page.text()
    for tab in ("Tests", "Functions", "Flame graph"):
        page.click(tab)
    assert "No time was recorded" in page.text()


def test_text_views_shorten_group_and_fold_on_request(report):
    def account(*options):
        return tools.xraykit("account", report, *options).stdout

    assert "shop::twice<std::string>(std::string const&)" in account() and "std::sort<" in account()
    assert "shop::twice<std::__cxx11::basic_string<" in account("--full-names")
    assert "shop::twice<std::__cxx11::basic_string<" in account("--format=csv")
    assert "std::sort<" not in account("--fold-libraries") and CHEAPER in account("--fold-libraries")
    assert tools.account(report, "--group-templates")["shop::twice<...>"]["count"] == 2502
    assert "  shop::descend<int>(int)" in tools.xraykit("stack", report).stdout
    assert "void shop::descend<int>(int)" in tools.xraykit("stack", report, "--full-names").stdout


def test_the_summary_and_diff_group_templates_on_request(tmp_path):
    def report_with(calls):
        # Functions 2 and 390 are instantiations of module2::visit.
        paths = [generated_report.CallPath(0, generated_report.function(n), calls, 10**9) for n in (2, 390)]
        return merged(tmp_path / str(calls), [generated_report.profile("visits", paths)]).parent

    old, new = report_with(1000), report_with(3000)
    for command in (["report", new], ["diff", old, new]):
        assert "module2::visit<Record390<...>>" in tools.xraykit(*command).stdout
        lines = tools.xraykit(*command, "--group-templates").stdout.splitlines()
        assert any("6,000" in line and "module2::visit<...>" in line for line in lines)


def test_a_tests_account_leads_with_what_the_test_did(report):
    rows = (reports.folder_of(report, "Crashes") / "account.txt").read_text().splitlines()[2:6]
    assert any("shop::descend<int>(int)" in row for row in rows) and not any("_GLOBAL__" in row for row in rows)
