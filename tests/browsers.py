"""One way to drive a page in Chromium and in Firefox, with real keys and clicks.

Playwright drives only its own build of Firefox, so the system's is driven through Marionette, the WebDriver protocol
that is built into it.
"""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

WIDTH, HEIGHT = 1280, 720
_KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Escape": "\ue00c",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "The browser did not get there."
        time.sleep(0.02)
    return result


class Page:
    """What tests do with a page. A subclass has `visit`, `run`, `press`, `click_at`, `upload` and `download`."""

    def open(self, path):
        self.visit(path.as_uri())
        self.run("""
            const note = (event) => document.documentElement.setAttribute("data-fault", event.message ?? event.reason);
            for (const name of ["error", "unhandledrejection"]) window.addEventListener(name, note);
        """)

    def fault(self):
        """The message of an error in a script."""
        return self.run("return document.documentElement.getAttribute('data-fault')")

    def texts(self, selector):
        """The text of each such element that is displayed."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.run(f"return {found}.filter((own) => own.checkVisibility()).map((own) => own.textContent)")

    def text(self, selector):
        return "".join(self.texts(selector))

    def value(self, selector):
        return self.run(f"return document.querySelector({json.dumps(selector)}).value")

    def click(self, selector, text="", times=1):
        """Clicks the first such element that holds this text."""
        place = self.run(f"""
            const all = [...document.querySelectorAll({json.dumps(selector)})];
            const own = all.find((own) => own.checkVisibility() && own.textContent.includes({json.dumps(text)}));
            own.scrollIntoView({{ block: "nearest" }});
            const box = own.getBoundingClientRect();
            return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
        """)
        self.click_at(*place, times)

    def choose(self, selector, value):
        self.run(f"""
            const own = document.querySelector({json.dumps(selector)});
            own.value = {json.dumps(value)};
            own.dispatchEvent(new Event("change"));
        """)

    def send_key(self, **properties):
        """A key as another keyboard sends it, or as it repeats while it is held."""
        event = json.dumps({"bubbles": True, "cancelable": True, **properties})
        self.run(f"document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {event}))")


class ChromiumPage(Page):
    def __init__(self, page):
        self._page = page

    def visit(self, address):
        self._page.goto(address)

    def run(self, script):
        return self._page.evaluate(f"() => {{ {script} }}")

    def press(self, *keys):
        for key in keys:
            self._page.keyboard.press(key)

    def click_at(self, x, y, times):
        self._page.mouse.click(x, y, click_count=times)

    def upload(self, selector, path):
        self._page.set_input_files(selector, path)

    def download(self, start):
        with self._page.expect_download() as download:
            start()
        return download.value.path().read_text("utf-8")


class FirefoxPage(Page):
    def __init__(self, connection, downloads):
        self._stream = connection.makefile("rwb")
        self._downloads = downloads
        self._receive()
        self._send("NewSession")
        self._send("SetWindowRect", width=WIDTH, height=HEIGHT + 86)  # With its toolbars.

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def _send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value") if isinstance(result, dict) else result

    def visit(self, address):
        self._send("Navigate", url=address)

    def run(self, script):
        return self._send("ExecuteScript", script=script, args=[])

    def press(self, *keys):
        actions = []
        for key in keys:
            held = [_KEYS.get(name, name) for name in (key.split("+") if len(key) > 1 else [key])]
            actions += [{"type": "keyDown", "value": value} for value in held]
            actions += [{"type": "keyUp", "value": value} for value in reversed(held)]
        self._send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def click_at(self, x, y, times):
        click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        actions = [{"type": "pointerMove", "x": x, "y": y}, *click * times]
        self._send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])
        self._send("ReleaseActions")

    def upload(self, selector, path):
        (element,) = self._send("FindElement", using="css selector", value=selector).values()
        self._send("ElementSendKeys", id=element, text=str(path))

    def download(self, start):
        start()
        (path,) = wait_for(lambda: [path for path in self._downloads.glob("*.tsv") if path.stat().st_size])
        wait_for(lambda: not list(self._downloads.glob("*.part")))
        content = path.read_text("utf-8")
        path.unlink()
        return content


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]} on the PATH")


@contextmanager
def chromium(folder):
    """Gives a function that opens a page without any stored data. That fails on any request but for a file."""
    program = _program("chromium", "chromium-browser")

    @contextmanager
    def new_page():
        context = browser.new_context(viewport={"width": WIDTH, "height": HEIGHT})
        page = context.new_page()
        faults = []
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or faults.append(sent))
        yield ChromiumPage(page)
        context.close()
        assert not faults

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield new_page


@contextmanager
def firefox(folder):
    """The same for Firefox, which keeps each file's stored data apart by itself."""
    program = _program("firefox-esr", "firefox")
    downloads = folder / "downloads"
    downloads.mkdir()
    preferences = {
        "marionette.port": 0,
        "network.dns.disabled": True,
        "fission.autostart": False,
        "security.fileuri.strict_origin_policy": True,  # As users have it; Marionette would turn it off.
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    port_file = folder / "MarionetteActivePort"

    @contextmanager
    def new_page():
        yield page

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = int(wait_for(lambda: port_file.exists() and port_file.read_text()))
            with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
                page = FirefoxPage(connection, downloads)
                yield new_page
        finally:
            process.terminate()
