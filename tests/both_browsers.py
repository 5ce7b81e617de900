"""Chromium and Firefox as they are installed, through WebDriver. Playwright needs its own Firefox."""

import os
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver

BROWSERS = ["chromium", "firefox"]


def _installed(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {names[0]} on the PATH")
    return path


@contextmanager
def driving(name, downloads, *, storage=True):
    """With both paths given, Selenium looks for nothing on the network."""
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = _installed("firefox", "firefox-esr")
        options.add_argument("-headless")
        options.preferences.update(
            {
                # As users have it: each file has a store of its own. WebDriver would let them share one.
                "security.fileuri.strict_origin_policy": True,
                "dom.storage.enabled": storage,
                "browser.download.folderList": 2,
                "browser.download.dir": str(downloads),
                "browser.download.alwaysOpenPanel": False,
            }
        )
        driver = webdriver.Firefox(options, webdriver.FirefoxService(_installed("geckodriver")))
    else:
        options = webdriver.ChromeOptions()
        options.binary_location = _installed("chromium", "chromium-browser", "google-chrome", "chrome")
        for flag in ("headless", "disable-background-networking", "disable-component-update", "disable-sync"):
            options.add_argument(f"--{flag}")
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        cookies = {"profile.default_content_setting_values.cookies": 1 if storage else 2}
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads), **cookies})
        driver = webdriver.Chrome(options, webdriver.ChromeService(_installed("chromedriver")))
    with driver:
        driver.set_window_size(1200, 900)
        yield driver
