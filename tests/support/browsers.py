"""Chromium and Firefox behind one small interface."""

import base64
import json
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import wait_until
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

WATCH_ERRORS = """if (!window.errors) {
    window.errors = [];
    addEventListener("error", (event) => errors.push(event.message));
    addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
}"""

TWO_FRAMES = (
    "return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
)


class Browser:
    """What both can do, on top of WebDriver's commands."""

    def open(self, address, width=1200, height=900):
        self.go("about:blank")
        self.resize(width, height)
        self.go(address)
        self.js(WATCH_ERRORS)
        self.wait_for_view()

    def wait_for_view(self):
        """A view from a server arrives some time after it is asked for."""
        wait_until(lambda: self.texts("section") and not self.texts("[aria-busy=true]"))

    def view(self, name):
        """Follows one of the links at the top of the page."""
        self.click(f"nav a[href='#{name}']")

    def address(self):
        """Gives the part after #, once the page has written its latest change."""
        # Timers run in order, and this one is longer than the page's pause between changes.
        self.js("return new Promise((done) => setTimeout(done, 400))")
        return self.js("return location.hash")

    def focused(self):
        script = """const field = document.activeElement;
            return field.getAttribute("aria-label") ?? field.textContent"""
        return self.js(script)

    def texts(self, selector):
        return self.js(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
            selector,
        )

    def text(self, selector):
        return "".join(self.texts(selector))

    def click(self, selector, pointer="mouse"):
        middle = """const target = document.querySelector(arguments[0]);
            target.scrollIntoView({block: "center", inline: "center"});
            const box = target.getClientRects()[0];
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round)"""
        # Firefox scrolls to the caret a frame after a key, which would move the target away.
        self.js(TWO_FRAMES)
        x, y = self.js(middle, selector)
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.act(
            {
                "type": "pointer",
                "id": pointer,
                "parameters": {"pointerType": pointer},
                "actions": steps,
            }
        )
        self.wait_for_view()

    def tap(self, selector):
        self.click(selector, "touch")

    def press(self, *keys):
        steps = [
            {"type": kind, "value": key} for key in "".join(keys) for kind in ("keyDown", "keyUp")
        ]
        self.act({"type": "key", "id": "keys", "actions": steps})

    def choose(self, selector, text):
        """Leaves the focus on the list, as a reader does."""
        script = """const list = document.querySelector(arguments[0]);
            list.focus();
            list.selectedIndex = [...list.options].findIndex((option) => option.text === arguments[1]);
            list.dispatchEvent(new Event("change"));
            return list.selectedIndex"""
        assert self.js(script, selector, text) >= 0
        self.wait_for_view()

    def is_in_view(self, selector):
        script = """const box = document.querySelector(arguments[0]).getBoundingClientRect();
            return box.top > -2 && box.top < innerHeight"""
        return self.js(script, selector)

    def fits(self):
        return self.js("return document.documentElement.scrollWidth <= innerWidth")

    def errors(self):
        return self.js("return window.errors ?? []")


class Chromium(Browser):
    def __init__(self):
        driver = shutil.which("chromedriver") or shutil.which("chromium.chromedriver")
        if not driver:
            pytest.skip("chromedriver is not installed")
        options = webdriver.ChromeOptions()
        flags = "headless disable-gpu disable-quic no-first-run disable-sync"
        flags += " disable-background-networking disable-component-update"
        for flag in flags.split() + (["no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(f"--{flag}")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(driver), options=options)
        self.go, self.js, self.close = self.driver.get, self.driver.execute_script, self.driver.quit
        self.back, self.reload = self.driver.back, self.driver.refresh
        self.picture = self.driver.get_screenshot_as_png

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def set_scheme(self, scheme):
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})

    def act(self, source):
        self.driver.execute("actions", {"actions": [source]})

    def errors(self):
        logged = self.driver.get_log("browser")
        return [
            entry["message"] for entry in logged if entry["source"] not in ("network", "rendering")
        ]

    def requests(self):
        """The addresses that it has asked for since the last call."""
        events = [
            json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")
        ]
        asked = [event for event in events if event["method"] == "Network.requestWillBeSent"]
        return {event["params"]["request"]["url"] for event in asked} - {"data:,"}


class Firefox(Browser):
    """Debian has no geckodriver, so this speaks Firefox's own protocol, Marionette."""

    def __init__(self):
        if not shutil.which("firefox-esr"):
            pytest.skip("firefox-esr is not installed")
        self.profile = Path(tempfile.mkdtemp(prefix="snakeladder-firefox-"))
        settings = {
            "marionette.port": 0,
            "toolkit.legacyUserProfileCustomizations.stylesheets": True,
        }
        (self.profile / "user.js").write_text(
            "".join(f'user_pref("{key}", {json.dumps(value)});' for key, value in settings.items())
        )
        # Its toolbar would keep the window wider than a phone.
        (self.profile / "chrome").mkdir()
        (self.profile / "chrome/userChrome.css").write_text(
            ":root { min-width: 0 !important } #navigator-toolbox { display: none !important }"
        )
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", self.profile],
            env=os.environ | {"HOME": str(self.profile), "MOZ_CRASHREPORTER_DISABLE": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        port = self.profile / "MarionetteActivePort"
        wait_until(lambda: port.exists() and port.read_text())
        self.stream = socket.create_connection(("127.0.0.1", int(port.read_text())), 60).makefile(
            "rwb"
        )
        self.receive()
        self.send("NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result.get("value")

    def go(self, address):
        self.send("Navigate", url=address)

    def js(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments)

    def resize(self, width, height):
        self.send("SetWindowRect", width=width, height=height)

    def act(self, source):
        self.send("PerformActions", actions=[source])

    def back(self):
        self.send("Back")

    def reload(self):
        self.send("Refresh")

    def picture(self):
        return base64.b64decode(self.send("TakeScreenshot", full=False))

    def close(self):
        self.process.terminate()
        self.process.wait(30)
        shutil.rmtree(self.profile, ignore_errors=True)
