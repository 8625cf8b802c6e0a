import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
import served
from browsers import Chromium, Firefox
from harness import Desk, wait_until


@pytest.fixture
def desk():
    # Not pytest's own folder, which an ordinary user could not enter.
    made = Desk(Path(tempfile.mkdtemp(prefix="snakeladder-test-")))
    yield made
    made.end_processes()
    shutil.rmtree(made.folder, ignore_errors=True)


@pytest.fixture(params=["root", "user"])
def either_desk(request, desk):
    if os.geteuid() != 0 and request.param == "root":
        pytest.skip("the tests are not run by root")
    if os.geteuid() == 0 and request.param == "user":
        desk.become_ordinary_user()
    return desk


@pytest.fixture(scope="module")
def browsers():
    """Each is started when a test first asks for it."""
    started = {}

    def get(name):
        if name not in started:
            started[name] = {"chromium": Chromium, "firefox": Firefox}[name]()
        return started[name]

    yield get
    for browser in started.values():
        browser.close()


@pytest.fixture
def way():
    """The browser, and where the page comes from. Tests may take several."""
    return "chromium file"


@pytest.fixture
def show(browsers, way, desk):
    """Opens the page of a command. Afterwards it must have had no error, and asked for nothing else."""
    name, source = way.split()
    browser = browsers(name)
    # Ubuntu's Chromium is a snap, which cannot see /tmp.
    snap_folder = Path.home() / "snap/chromium/common"
    file = (snap_folder if snap_folder.is_dir() else desk.folder) / "snakeladder-test.html"
    homes = ["about:blank"]

    def open_page(command, *words, at="", **size):
        if command == "report" and source == "served":
            homes.append(desk.serve(*words))
            wait_until(lambda: served.get(homes[-1], "/page/live")["report"])
        else:
            desk.run(command, *words, "-o", file)
            homes.append(file.as_uri())
        browser.open(homes[-1] + at, **size)
        return browser

    if name == "chromium":
        browser.requests()
    yield open_page
    errors = browser.errors()
    browser.go("about:blank")
    if name == "chromium":
        browser.set_scheme("light")
    file.unlink(missing_ok=True)
    assert errors == []
    if name == "chromium":
        assert all(address.startswith(tuple(homes)) for address in browser.requests())


def let_children_hear_signals():
    """Under nohup or in the background, the programs that tests start would inherit ignored signals.

    A handler that does nothing protects pytest just as well, and exec restores the default.
    """
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGQUIT:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


def pytest_configure(config):
    let_children_hear_signals()
    config.addinivalue_line(
        "markers", "alone: it makes load or minds it, so nothing runs beside it"
    )
