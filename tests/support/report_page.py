"""A report's index.html, as its reader uses it."""

from pathlib import Path
from typing import Any

from selenium.webdriver.common.by import By

from .browser import Browser

ROW_PIXELS = 20


class ReportPage:
    def __init__(self, browser: Browser, index: Path, fragment: str = "") -> None:
        self.browser = browser
        browser.open(index, fragment)
        self.settle()

    def settle(self) -> None:
        """Waits until what the address names is on show and painted."""
        self.browser.driver.execute_async_script("""
            const done = arguments[0];
            const frame = () => new Promise(requestAnimationFrame);
            (async () => {
              do await frame(); while (document.querySelector("[aria-busy=true]"));
              await frame();
            })().then(done);""")

    def click(self, text: str, within: str = "body") -> None:
        """Clicks the first link, button, switch or disclosure with exactly this text."""
        target = self.browser.driver.execute_script("""
            const [text, within] = arguments;
            return [...document.querySelector(within).querySelectorAll("a, button, label, summary")]
                .find(node => node.textContent === text);""", text, within)
        assert target, f"nothing to click says {text!r} in {self.text(within)!r}"
        target.click()
        self.settle()

    def press(self, *keys: str) -> None:
        self.browser.driver.switch_to.active_element.send_keys(*keys)
        self.settle()

    def text(self, selector: str = "main") -> str:
        self.browser.find(selector)
        return self.browser.texts(selector)[0]

    def search(self, query: str) -> None:
        self.browser.find("body").send_keys("/")
        self.press(query)

    def reload(self) -> None:
        self.browser.driver.refresh()
        self.settle()

    def back(self) -> None:
        self.browser.driver.back()
        self.settle()

    def chart_selection(self) -> str:
        return self.text(".chart-status")

    def chart_rows(self) -> int:
        return int(self.browser.find(".chart-window").get_property("scrollHeight")) // ROW_PIXELS

    def chart_picture(self) -> str:
        return str(self.browser.driver.execute_script("return document.querySelector('canvas').toDataURL()"))

    def still_chart_picture(self) -> str:
        """Once a zoom has ended."""
        self.browser.wait(lambda: bool(self.browser.driver.execute_script(
            "return !document.querySelector('canvas').__transition")))
        self.settle()
        return self.chart_picture()

    def table(self, within: Any = "main") -> dict[str, dict[str, str]]:
        """The first table's cells by column title, for each row by the text of its link, in order."""
        root = self.browser.find(within) if isinstance(within, str) else within
        return dict(self.browser.driver.execute_script("""
            const [head, ...rows] = arguments[0].querySelector("table")?.rows ?? [];
            return rows.map(row => [row.querySelector("a").textContent, Object.fromEntries(
                [...row.cells].map((cell, i) => [head.cells[i].textContent, cell.textContent]))]);""", root))

    def panel_table(self, heading: str) -> dict[str, dict[str, str]]:
        """The table under the function panel's heading that starts so."""
        below = f"//aside/h3[starts-with(., '{heading}')]/following-sibling::*[1]"
        return self.table(self.browser.driver.find_element(By.XPATH, below))
