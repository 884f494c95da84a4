"""Chromium and Debian's Firefox behind one small interface, with real keys, clicks and downloads.

Playwright drives Chromium. It needs its own build of Firefox, so the stock one is driven through
the W3C's WebDriver BiDi.
"""

import base64
import json
import re
import subprocess
import time
from contextlib import contextmanager
from itertools import count

PATIENCE = 60  # seconds
WINDOW = 1280, 720

# The middle of an element, once it is in view. Null if something covers it.
_MIDDLE = """(() => {
  const element = document.querySelector(%s);
  element.scrollIntoView({block: "nearest"});
  const box = element.getBoundingClientRect();
  const x = box.x + box.width / 2, y = box.y + box.height / 2;
  return element.contains(document.elementFromPoint(x, y)) ? [Math.round(x), Math.round(y)] : null;
})()"""


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class Tab:
    """What is the same in both browsers."""

    def text(self, selector):
        return self.js(f"document.querySelector({json.dumps(selector)}).innerText")

    def count(self, selector):
        return self.js(f"document.querySelectorAll({json.dumps(selector)}).length")

    def click(self, selector, times=1, by="mouse"):
        middle = self.js(_MIDDLE % json.dumps(selector))
        assert middle, f"{selector} cannot be clicked"
        self.click_at(*middle, times, by)


class Profile:
    """As a browser on one computer. Tabs are used again, since a new one is slow to start."""

    def __init__(self):
        self.tabs, self.spare = [], []

    def open(self, path):
        self.tabs.append(tab := self.spare.pop() if self.spare else self.new_tab())
        tab.bring_to_front()
        tab.resize(*WINDOW)
        tab.visit(path.as_uri())
        return tab

    def forget(self):
        """Empties the storage. The pages that are still open can store nothing more."""
        for tab in self.tabs:
            tab.js("void (Storage.prototype.setItem = () => {})")
        for tab in self.tabs:
            tab.js("localStorage.clear()")
        self.tabs, self.spare = [], self.spare + self.tabs


class ChromiumProfile(Profile):
    """All its tabs share one storage."""

    def __init__(self, browser):
        super().__init__()
        self.context = browser.new_context(offline=True, has_touch=True)

    def new_tab(self):
        return ChromiumTab(self.context.new_page())


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page, self.errors, self.requests = page, [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())  # "Leave this page?"
        page.on("request", lambda request: self.requests.append(request.url))

    def visit(self, address):
        self.requests.clear()
        self.page.goto(address)
        assert [url for url in self.requests if not url.startswith("data:")] == [address]

    def js(self, expression):
        return self.page.evaluate(expression)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def click_at(self, x, y, times, by):
        if by == "touch":
            self.page.touchscreen.tap(x, y)
        else:
            self.page.mouse.click(x, y, click_count=times)

    def download(self, start, path):
        with self.page.expect_download() as download:
            start()
        download.value.save_as(path)

    def choose_file(self, selector, path):
        self.page.set_input_files(selector, path)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def screenshot(self):
        return self.page.screenshot()

    def bring_to_front(self):
        self.page.bring_to_front()

    def reload(self):
        self.page.reload()


@contextmanager
def firefox(program, folder):
    """A headless Firefox with no network, whose profile and downloads are in `folder`."""
    from websockets.sync.client import connect  # which no test without Firefox needs

    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder / "downloads"),
        "browser.download.alwaysOpenPanel": False,
        "dom.ipc.processPrelaunch.enabled": False,
        "security.fileuri.strict_origin_policy": True,  # as for users; automation turns it off
    }
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (folder / "user.js").write_text("".join(lines), "utf-8")
    (folder / "downloads").mkdir()
    log = folder / "log"
    options = ["--headless", "--offline", "--no-remote", "--remote-debugging-port", "0"]
    with log.open("w") as file:
        process = subprocess.Popen(
            [program, *options, "--profile", folder], stdout=file, stderr=file
        )
    try:
        address = wait_for(lambda: re.search(r"listening on (ws://\S+)\n", log.read_text("utf-8")))
        with connect(f"{address[1]}/session", proxy=None, max_size=None) as socket:
            yield Firefox(socket, folder / "downloads")
    finally:
        process.terminate()
        process.wait()


class Firefox:
    def __init__(self, socket, downloads):
        self.socket, self.downloads, self.numbers, self.events = socket, downloads, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "browsingContext.downloadEnd"])

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := self.receive()).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def receive(self):
        message = json.loads(self.socket.recv(PATIENCE))
        if message["type"] == "event":
            self.events.append(message["params"])
        return message


class FirefoxProfile(Profile):
    """Its tabs share a storage if they show the same file."""

    def __init__(self, browser):
        super().__init__()
        self.browser = browser
        self.id = browser.send("browser.createUserContext")["userContext"]

    def new_tab(self):
        made = self.browser.send("browsingContext.create", type="tab", userContext=self.id)
        return FirefoxTab(self.browser, made["context"])


class FirefoxTab(Tab):
    KEYS = {  # noqa: RUF012
        "Backspace": "\ue003",
        "Tab": "\ue004",
        "Enter": "\ue006",
        "Escape": "\ue00c",
        "ArrowLeft": "\ue012",
        "ArrowRight": "\ue014",
    }

    def __init__(self, browser, context):
        self.browser, self.context = browser, context

    def visit(self, address):
        self.send("browsingContext.navigate", url=address, wait="complete")

    def send(self, method, **params):
        return self.browser.send(method, context=self.context, **params)

    @property
    def errors(self):
        logged = (event for event in self.browser.events if event.get("type") == "javascript")
        return [event["text"] for event in logged if event["source"]["context"] == self.context]

    def evaluate(self, expression):
        target = {"context": self.context}
        reply = self.browser.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return reply["result"]

    def js(self, expression):
        as_json = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        return json.loads(self.evaluate(as_json)["value"])

    def press(self, *keys):
        values = [self.KEYS.get(key, key) for key in keys]
        steps = [{"type": way, "value": value} for value in values for way in ("keyDown", "keyUp")]
        self.send("input.performActions", actions=[{"type": "key", "id": "key", "actions": steps}])

    def type(self, text):
        self.press(*text)

    def click_at(self, x, y, times, by):
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        steps = [{"type": "pointerMove", "x": x, "y": y}, *press * times]
        pointer = {"type": "pointer", "id": by, "parameters": {"pointerType": by}}
        self.send("input.performActions", actions=[pointer | {"actions": steps}])
        self.send("input.releaseActions")  # or the next click would be this one's double

    def download(self, start, path):
        start()
        while not (ended := [event for event in self.browser.events if "filepath" in event]):
            self.browser.receive()
        self.browser.events.remove(ended[0])
        [file] = self.browser.downloads.iterdir()
        path.write_bytes(file.read_bytes())
        file.unlink()

    def choose_file(self, selector, path):
        element = self.evaluate(f"document.querySelector({json.dumps(selector)})")
        self.send("input.setFiles", element={"sharedId": element["sharedId"]}, files=[str(path)])

    def resize(self, width, height):
        self.send("browsingContext.setViewport", viewport={"width": width, "height": height})

    def screenshot(self):
        return base64.b64decode(self.send("browsingContext.captureScreenshot")["data"])

    def bring_to_front(self):
        self.send("browsingContext.activate")

    def reload(self):
        self.send("browsingContext.reload", wait="complete")
