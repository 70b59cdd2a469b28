"""Headless browsers, for the report's page and for the viewers that our files must open in."""

import json
import os
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.firefox.service import Service as GeckoService
from selenium.webdriver.support.wait import WebDriverWait

NODE_MODULES = Path(__file__).resolve().parents[2] / "build/tools/node_modules"
GECKODRIVER = NODE_MODULES.parent / "geckodriver/bin/geckodriver"
SPEEDSCOPE = NODE_MODULES / "speedscope/dist/release/index.html"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync"]
PATIENCE_SECONDS = 120

T = TypeVar("T")


def _program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not on PATH; install the packages in scripts/packages.txt"
    return path


class Browser(ABC):
    """One window. `driver` is Selenium's."""

    driver: Any

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, *_: object) -> None:
        self.driver.quit()

    @abstractmethod
    def resize(self, width: int, height: int) -> None:
        """Of the page, without the window's frame."""

    @abstractmethod
    def console_errors(self) -> list[str]:
        """Those since the last call."""

    def open(self, path: Path, fragment: str = "") -> None:
        self.driver.get("about:blank")
        self.driver.get(path.resolve().as_uri() + fragment)

    def wait(self, condition: Callable[[], T]) -> T:
        """The first true value of `condition`."""
        result: T = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05).until(lambda _: condition())
        return result

    def find_all(self, selector: str) -> list[Any]:
        return list(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def find(self, selector: str) -> Any:
        """The first match, once there is one."""
        return self.wait(lambda: self.find_all(selector))[0]

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
        return list(self.driver.execute_script(script, selector))


class Chromium(Browser):
    def __init__(self, width: int = 1280, height: int = 800) -> None:
        options: Any = webdriver.ChromeOptions()
        options.binary_location = _program("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(_program("chromedriver")), options=options)
        self.resize(width, height)

    def resize(self, width: int, height: int) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def prefer_scheme(self, scheme: str) -> None:
        """Acts as a system set to "light" or "dark"."""
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def console_errors(self) -> list[str]:
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]

    def network_requests(self) -> list[str]:
        """The addresses beyond this machine's files that pages asked for since the last call."""
        events = (json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance"))
        urls = (event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent")
        return [url for url in urls if not url.startswith(("file:", "data:", "blob:", "about:", "chrome:"))]


class Firefox(Browser):
    def __init__(self, width: int = 1280, height: int = 800) -> None:
        options: Any = webdriver.FirefoxOptions()
        options.binary_location = _program("firefox-esr")
        options.add_argument("--headless")
        self._log = tempfile.NamedTemporaryFile("r", errors="replace")
        self.driver = webdriver.Firefox(service=GeckoService(str(GECKODRIVER), log_path=self._log.name),
                                        options=options)
        self.resize(width, height)

    def resize(self, width: int, height: int) -> None:
        frame = self.driver.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_size(width + frame[0], height + frame[1])

    def console_errors(self) -> list[str]:
        return [line for line in self._log.readlines() if line.startswith("JavaScript error: file:")]


@dataclass
class SpeedscopeRow:
    total: str  # As shown: "1.20ms (40%)".
    self: str


def open_in_speedscope(path: Path, browser: Browser | None = None) -> dict[str, SpeedscopeRow]:
    """The first screenful of speedscope's table for the file's first thread, by function name.

    Fails if speedscope cannot load the file. Pass a browser to share one between files.
    """
    if browser is None:
        with Chromium() as own:
            return open_in_speedscope(path, own)
    assert SPEEDSCOPE.exists(), "speedscope is not installed; run scripts/ensure-tools"
    browser.resize(1280, 2000)
    browser.open(SPEEDSCOPE)
    script = browser.driver.execute_script
    script("window.alert = message => { window.refusal = message; }")
    browser.find("#file").send_keys(str(path.resolve()))
    outcome = browser.wait(lambda: str(script("""
        const text = document.body.innerText;
        return window.refusal || text.match(/Something went wrong|Sandwich/)?.[0] || "";""")))
    assert outcome == "Sandwich", f"speedscope refused {path}: {outcome} {browser.console_errors()}"
    browser.find("body").send_keys("3")
    browser.find("table > tr")
    rows = script("return [...document.querySelectorAll('table > tr')].map("
                  "row => [...row.cells].map(cell => cell.textContent))")
    return {row[2]: SpeedscopeRow(row[0], row[1]) for row in rows if len(row) == 3}
