import os
import shutil
from itertools import cycle

import pytest
from playwright.sync_api import sync_playwright

import browsers


def _program(name):
    found = shutil.which(name)
    if not found and not os.environ.get("CI"):
        pytest.skip(f"{name} is not on PATH")
    return found


@pytest.fixture(scope="module")
def browser():
    chromium = _program("chromium")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def profiles(request, tmp_path_factory):
    """A test that uses them runs in both browsers."""
    if request.param == "chromium":
        yield [browsers.ChromiumProfile(request.getfixturevalue("browser")) for _ in range(2)]
    else:
        folder = tmp_path_factory.mktemp("firefox")
        with browsers.firefox(_program("firefox-esr"), folder) as firefox:
            yield [browsers.FirefoxProfile(firefox) for _ in range(2)]


@pytest.fixture
def new_profile(profiles):
    """Gives a profile that has stored nothing. A third one takes the place of the first."""
    turns = cycle(profiles)

    def new():
        profile = next(turns)
        profile.forget()
        return profile

    return new
