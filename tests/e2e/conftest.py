import os
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import Desk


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


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "alone: it makes load or minds it, so nothing runs beside it"
    )
