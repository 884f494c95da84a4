import os
import shutil
from functools import partial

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
        flags = ["--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with browsers.firefox(_program("firefox-esr"), tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture(params=["chromium", "firefox"])
def new_profile(request):
    """Makes profiles, each as on another computer. A test that uses it runs in both browsers."""
    if request.param == "firefox":
        make = partial(browsers.FirefoxProfile, request.getfixturevalue("firefox"))
    else:
        make = partial(browsers.ChromiumProfile, request.getfixturevalue("browser"))
    made = []

    def new():
        made.append(make())
        return made[-1]

    yield new
    for profile in made:
        profile.close()
