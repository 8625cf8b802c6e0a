"""`prune` in a store that holds another user's files."""

import os
import subprocess

import pytest
from harness import NOBODY


@pytest.fixture
def versions(desk):
    if os.geteuid() != 0:
        pytest.skip("only root can act as two users")
    played = []
    for edit in range(5):
        desk.config([desk.python_bot("me", f"boards()  # {edit}")], {"max_ticks": 2})
        played.append(desk.json("match", "me")[0]["version"])
    desk.become_ordinary_user()
    subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", desk.folder], check=True)
    # The desk would otherwise give every file to that user before each command.
    desk.user = None
    desk.prefix = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    return played


def give_to_root(path):
    subprocess.run(["chown", "-hR", "0:0", path], check=True)


def test_prune_frees_what_it_can_and_names_the_rest(desk, versions):
    builds = desk.folder / ".snakeladder/versions"
    give_to_root(builds / versions[1])
    give_to_root(next((builds / versions[2]).rglob("bot.py")).parent)
    give_to_root(desk.folder / ".snakeladder/locks/in-use")
    done = desk.run("prune", "--keep", 1)
    assert "removed 3 versions" in done.stdout and versions[1] not in done.stdout
    assert [version in done.stderr for version in versions] == [False, True, True, False, False]
    assert sorted(os.listdir(builds)) == sorted([versions[1], versions[2], versions[4]])
    assert [row["version"] for row in desk.json("versions", "me")] == [versions[1], versions[4]]

    desk.prefix = []
    assert desk.run("prune", "--keep", 1).stderr == ""
    assert os.listdir(builds) == [versions[4]]


def test_prune_removes_nothing_if_it_cannot_read_a_history(desk, versions):
    for history in (desk.folder / ".snakeladder/history").iterdir():
        history.chmod(0o600)
        give_to_root(history)
    assert "cannot read" in desk.run("prune", status=3).stderr
    assert len(os.listdir(desk.folder / ".snakeladder/versions")) == 5


def test_prune_removes_nothing_if_it_cannot_read_which_build_a_version_needs(desk, versions):
    bot = desk.python_bot("me", "boards()  # 0", move_ms=500)
    desk.config([bot], {"max_ticks": 2})
    variant = desk.folder / ".snakeladder/variants" / desk.json("match", "me")[0]["version"]
    variant.chmod(0o600)
    give_to_root(variant)
    assert f"cannot read {variant}" in desk.run("prune", "--keep", 1, status=3).stderr
    assert sorted(os.listdir(desk.folder / ".snakeladder/versions")) == sorted(versions)
