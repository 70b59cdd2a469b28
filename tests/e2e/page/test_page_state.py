"""The page keeps its place, finds what is searched for, and works on a narrow screen and by keyboard."""

import re

import pytest
from selenium.webdriver import Keys

from support import generated_report, tools
from support.browser import Chromium
from support.report_page import ReportPage
from support.reports import merged

SORTED_PRICES = "shop::sorted_prices(int)"


def focused(page):
    return page.browser.driver.switch_to.active_element


def test_a_search_and_an_order_survive_reload_back_and_switches(page):
    page.click("Functions")
    page.search("shop::")
    page.click("Share", "thead")
    shown = list(page.table())
    assert len(shown) > 3
    for step in (page.reload, lambda: (page.click("Tests"), page.back()), lambda: page.click("Dark theme")):
        step()
        assert list(page.table()) == shown and page.browser.find("input[type=search]").get_property("value") == "shop::"
    page.browser.driver.execute_script("localStorage.clear()")
    page.click("Tests")
    assert len(page.table()) == 7, "the search does not follow"


def test_a_zoom_and_a_selection_survive_reload_and_switches(page):
    page.click("Sorts")
    page.click("Flame graph")
    page.click("Bottom-up")
    page.browser.find("canvas").send_keys(Keys.DOWN, Keys.DOWN, Keys.RIGHT, Keys.ENTER)
    zoomed, selection = page.still_chart_picture(), page.chart_selection()
    page.browser.wait(lambda: "zoom=" in page.browser.driver.current_url)
    page.reload()
    assert page.chart_selection() == selection and page.still_chart_picture() == zoomed
    for _ in range(2):
        page.click("Full names")
    assert page.chart_selection() == selection and page.still_chart_picture() == zoomed


def test_a_caller_in_the_bottom_up_graph_survives_reload(page):
    page.click("Sorts")
    page.click("Flame graph")
    page.click("Bottom-up")
    page.search("shop::sorted_prices")
    page.click("Next")
    page.browser.find("canvas").send_keys(Keys.DOWN, Keys.ENTER)
    zoomed, selection = page.still_chart_picture(), page.chart_selection()
    page.browser.wait(lambda: "zoom=" in page.browser.driver.current_url)
    page.reload()
    assert "by way of this caller" in selection
    assert page.chart_selection() == selection and page.still_chart_picture() == zoomed


def test_a_zoom_follows_its_bar_into_another_report(browser, tmp_path):
    def page_of(name, times, fragment):
        paths = [generated_report.CallPath(0, generated_report.function(n), 1, time) for n, time in times.items()]
        return ReportPage(browser, merged(tmp_path / name, [generated_report.profile("t", paths)]), fragment)

    first = page_of("first", {1: 9_000_000, 5: 10_000, 9: 8_000}, "#view=flame&q=step5")
    first.click("Next")
    browser.wait(lambda: "zoom=" in browser.driver.current_url)
    fragment = "#" + browser.driver.current_url.partition("#")[2]
    second = page_of("second", {1: 50_000_000, 5: 20_000, 9: 900_000, 13: 16_000}, fragment)
    assert second.text(".matches").startswith("1 of 1")
    browser.find("canvas").send_keys(Keys.RIGHT)
    second.settle()
    assert second.chart_selection().startswith("module13::step13"), "its narrow neighbour is in sight"


def test_the_panel_keeps_its_place_and_gives_none_to_the_next_function(page):
    page.browser.resize(1400, 400)
    page.click("Functions")
    page.click(SORTED_PRICES)
    page.browser.driver.execute_script("document.querySelector('aside').scrollTop = 150")
    page.browser.wait(lambda: "panel=150" in page.browser.driver.current_url)
    page.reload()
    assert round(page.browser.find("aside").get_property("scrollTop")) == 150
    page.click("shop::cheaper(int, int)", "aside")
    assert page.browser.find("aside").get_property("scrollTop") == 0
    page.back()
    assert page.browser.driver.execute_script("return document.activeElement.matches('aside a')")


def test_back_returns_to_the_very_link_and_an_unknown_view_is_named(page, report):
    page.click("All 7")
    page.back()
    assert focused(page).text == "All 7"
    assert "the view “nope”" in ReportPage(page.browser, report / "index.html", "#view=nope").text("[role=alert]")


def test_functions_of_one_short_name_show_where_they_differ(browser, tmp_path):
    stem = "shop::Box<std::map<std::string, std::vector<std::pair<unsigned long, shop::Order<shop::Rules, "
    names = [f"{stem}shop::{kind}>>>>>::open()" for kind in ("Sealed", "Wrapped")]
    paths = [generated_report.CallPath(0, {"symbol": f"_Z{n}", "name": name}, 1, 1000) for n, name in enumerate(names)]
    ReportPage(browser, merged(tmp_path, [generated_report.profile("t", paths)]), "#view=functions")
    shown = browser.driver.execute_script(
        "return [...document.querySelectorAll('td a')].map(link => [link.textContent, link.dataset.differs])")
    assert shown[0][0] == shown[1][0]
    assert sorted(differs for _, differs in shown) == ["Sealed>>>>>::open()", "Wrapped>>>>>::open()"]


def test_the_scroll_position_survives_reload(page):
    page.click("Functions")
    page.click("Fold libraries")
    page.browser.driver.execute_script("document.querySelector('main').scrollTop = 700")
    page.browser.wait(lambda: "scroll=700" in page.browser.driver.current_url)
    page.reload()
    page.browser.wait(lambda: round(page.browser.find("main").get_property("scrollTop")) == 700)


def test_an_address_names_the_same_function_in_another_report_or_says_that_it_is_stale(browser, tmp_path):
    def page_of(name, numbers, fragment):
        paths = [generated_report.CallPath(0, generated_report.function(n), 1, 1000 * n) for n in numbers]
        return ReportPage(browser, merged(tmp_path / name, [generated_report.profile("t", paths)]), fragment)

    page_of("first", [1, 5], "#view=functions").click("module5::step5(int)")
    fragment = "#" + browser.driver.current_url.partition("#")[2]
    assert page_of("second", [13, 9, 5], fragment).text("aside h2") == "module5::step5(int)"
    assert "does not have the function" in page_of("third", [13, 9], fragment).text("[role=alert]")


def test_a_function_has_the_same_calls_in_its_row_and_over_its_tests(page):
    page.click("Functions")
    page.click("Group templates")
    calls = page.table()["shop::twice<...>"]["Calls"]
    page.click("shop::twice<...>")
    by_test = [int(row["Calls"].strip("~").replace(",", "")) for row in page.panel_table("Reached by").values()]
    assert f"{sum(by_test):,}" == calls and len(by_test) == 2


def test_a_search_of_a_chart_counts_steps_and_says_what_folding_hides(page):
    page.click("Sorts")
    page.click("Flame graph")
    page.search("twice")
    assert re.match(r"\d matches, .*% of the time", page.text(".matches"))
    page.press(Keys.ENTER)
    assert page.text(".matches").startswith("1 of ") and page.chart_selection().startswith("shop::twice<")
    page.press(Keys.ESCAPE, "__introsort")
    assert "Nothing matches" in page.text(".matches") and "Folding hides" in page.text(".matches")
    page.click("Unfold the libraries")
    assert "of the time" in page.text(".matches")


def test_a_search_finds_timeouts_places_and_whole_names(page):
    page.click("Tests")
    page.search("failed")
    assert set(page.table()) == {"Fails", "Crashes", "Hangs"}
    page.click("Functions")
    for query in ("suite.cpp:20", "suite.cpp:23", SORTED_PRICES):
        page.search(query)
        assert list(page.table()) == [SORTED_PRICES]
        page.press(Keys.ESCAPE, Keys.ESCAPE)


def test_the_timeline_marks_calls_that_never_returned_and_shuts_lanes(page):
    page.click("Crashes")
    page.click("Timeline")
    page.search("TestBody")
    page.press(Keys.ENTER)
    assert "never returned" in page.chart_selection()
    page.click("Reset zoom")
    rows = page.chart_rows()
    page.browser.find("canvas").send_keys(Keys.DOWN, Keys.ENTER)
    page.browser.wait(lambda: page.chart_rows() < rows / 4)
    page.click("Next")
    page.browser.wait(lambda: page.chart_rows() == rows)


def test_the_build_card_lists_headers_and_templates(page):
    assert "gtest.h" in page.text().partition("headers")[2] and "templates" in page.text()


def test_a_narrow_screen_shows_the_name_and_places_and_keeps_focus_in_the_panel(page):
    page.browser.resize(390, 800)
    page.click("Crashes")
    assert page.browser.find("h1 .test").size["width"] > 40
    assert page.browser.find(".own-frame .place").size["width"] > 40
    assert page.browser.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    page.click("shop::descend<int>(int)")
    for _ in range(12):
        page.press(Keys.TAB)
        assert not page.browser.driver.execute_script("return Boolean(document.activeElement.closest('main, header'))")


def test_keys_scroll_a_fresh_page_pan_a_chart_and_return_to_the_link(page):
    page.press(Keys.PAGE_DOWN)
    page.browser.wait(lambda: page.browser.find("main").get_property("scrollTop") > 0)
    page.click("Tests")
    page.click("Sorts")
    page.back()
    assert focused(page).get_attribute("title") == "Sorts"
    page.click("Sorts")
    page.click("Timeline")
    page.browser.find("canvas").send_keys("+")
    zoomed = page.still_chart_picture()
    page.press(Keys.RIGHT)
    assert page.still_chart_picture() != zoomed and "Click to zoom" in page.chart_selection()


def test_thousands_of_cases_sort_by_their_numbers(browser, tmp_path):
    paths = [generated_report.CallPath(0, generated_report.function(1), 1, 1000)]
    profiles = [generated_report.profile(f"Parse/{number}", paths) for number in range(3000)]
    page = ReportPage(browser, merged(tmp_path, profiles), "#view=tests&sort=Test")
    assert list(page.table())[:12] == [f"Parse/{number}" for number in range(12)]
    page.search("Parse/2999")
    page.click("Parse/2999")
    assert "module1::step1(int)" in page.text()


def test_a_report_with_no_tests(browser, tmp_path):
    page = ReportPage(browser, merged(tmp_path, []))
    assert "No tests ran" in page.text()
    page.click("Tests")
    assert "No tests" in page.text()


def test_an_untraced_test_says_why_in_every_view(page):
    page.click("Tests")
    page.click("Untraced")
    for tab in ("Overview", "Functions", "Flame graph", "Timeline"):
        page.click(tab)
        assert "trace" in page.text()


STUCK = """
#include <mutex>
#include <thread>
#include <unistd.h>
std::mutex left, right;
void take_left_first() { std::lock_guard a(left); usleep(200000); std::lock_guard b(right); }
void take_right_first() { std::lock_guard a(right); usleep(200000); std::lock_guard b(left); }
template <int N> void idle() { for (;;) pause(); }
template <int... N> void start(std::integer_sequence<int, N...>) { (std::thread(idle<N>).detach(), ...); }
int main() {
  start(std::make_integer_sequence<int, 36>());
  std::thread(take_left_first).detach();
  std::thread(take_right_first).detach();
  sleep(2);
  alarm(1);
  pause();
}
"""


@pytest.fixture(scope="module")
def stuck(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stuck")
    (folder / "stuck.cpp").write_text(STUCK)
    program = tools.build("gcc", folder / "stuck", folder / "stuck.cpp")
    tools.xraykit("run", "-o", folder / "report", "--", program, status=None)
    return folder / "report/index.html"


def test_both_threads_of_a_deadlock_show_among_dozens(browser, stuck):
    page = ReportPage(browser, stuck)
    shown = page.text(".stopped")
    assert "take_left_first" in shown and "take_right_first" in shown and shown.count("idle<") < 36
    browser.find(".stopped > details > summary").click()
    browser.wait(lambda: "idle<35>" in page.text(".stopped"))


def test_a_trace_is_saved_under_its_tests_name(page, tmp_path):
    if not isinstance(page.browser, Chromium):
        pytest.skip("this browser's driver cannot choose where files are saved")
    page.browser.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                        {"behavior": "allow", "downloadPath": str(tmp_path)})
    page.click("Sorts")
    page.click("trace.json.gz")
    assert page.browser.wait(lambda: list(tmp_path.glob("*.gz"))) == [tmp_path / "Sorts.trace.json.gz"]
