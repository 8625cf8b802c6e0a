"""Uploads as course sites, git, build tools and the starter kit leave them."""

import os
import shutil
import subprocess

import pytest
from languages import CSHARP, JAVA, MOVES, RUST, C, plays, require
from uploads import BOT, bots, deliver, source_of

PACKAGE = '[package]\nname = "%s"\nversion = "0.1.0"\nedition = "2021"\n'
WORKSPACE = {
    "Cargo.toml": '[workspace]\nmembers = ["player", "engine"]\n'
    '[workspace.dependencies]\nengine = { path = "engine" }',
    "player/Cargo.toml": PACKAGE % "player" + "[dependencies]\nengine.workspace = true\n",
    "player/src/main.rs": RUST,
    "engine/Cargo.toml": PACKAGE % "engine",
    "engine/src/lib.rs": "",
}
TOP_LEVEL_AWAIT = 'import { moves } from "./moves.%s";\nconsole.log(await moves);'
MODULE = {
    "package.json": '{"type": "module", "scripts": {"start": "node bot.ts"}}',
    "tsconfig.json": '{"compilerOptions": {"noEmit": true}}',
    "moves.ts": f"export const moves = Promise.resolve({MOVES});",
}

# A tool that it needs, and its files.
PROJECTS = {
    "cargo workspace": ("cargo", WORKSPACE),
    "cargo with packages for its tests": (
        "cargo",
        WORKSPACE | {"engine/Cargo.toml": PACKAGE % "engine" + '[dev-dependencies]\nno-such = "1"'},
    ),
    "cmake with its own places": (
        "cmake",
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.0)\nproject(viper C)\n"
            "set(CMAKE_BUILD_TYPE Debug)\nadd_subdirectory(src)\ninclude(CTest)\n"
            "if(BUILD_TESTING)\nFetchContent_Declare(gtest SOURCE_DIR missing)\nendif()\n",
            "src/CMakeLists.txt": "foreach(name train viper)\nadd_executable(${name} ${name}.c)\n"
            "endforeach()\nset_target_properties(viper PROPERTIES OUTPUT_NAME v DEBUG_POSTFIX d\n"
            "RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)\n",
            "src/viper.c": C,
            "src/train.c": "broken",
        },
    ),
    "gradle": (
        "javac",
        {
            "settings.gradle.kts": 'include("app")',
            "gradlew": "#!/bin/sh\nexit 1\n",
            "gradle/wrapper/gradle-wrapper.jar": "",
            "app/build.gradle.kts": 'implementation("com.google.guava:guava:31")',
            "app/src/main/java/Bot.java": JAVA % 'Bot.class.getResource("/w.txt").toString()',
            "app/src/main/resources/w.txt": "",
        },
    ),
    "visual studio": (
        "g++",
        {"Snake.sln": "", "Snake/Snake.vcxproj": "", "Snake/Snake.cpp": C, "x64/Debug/a.log": ""},
    ),
    "go with a module of its own": (
        "go",
        {
            "go.mod": "module v\ngo 1.19\nrequire a.test/e v0.0.0\nreplace a.test/e => ./bot\n",
            "bot/go.mod": "module a.test/e\ngo 1.19\n",
            "bot/e.go": f"package e\nconst Moves = {MOVES}",
            "main.go": 'package main\nimport "a.test/e"\nimport "os"\n'
            "func main() { os.Stdout.WriteString(e.Moves) }",
        },
    ),
    "typescript module": ("tsc", MODULE | {"bot.ts": TOP_LEVEL_AWAIT % "js"}),
    "typescript that node runs": ("tsc", MODULE | {"bot.ts": TOP_LEVEL_AWAIT % "ts"}),
}


@pytest.mark.parametrize("kind", PROJECTS)
def test_a_project_is_one_upload_and_plays(desk, kind):
    tool, files = PROJECTS[kind]
    require(desk, tool)
    deliver(desk, files, "me")
    desk.config([])
    desk.run("add", "me")
    assert list(bots(desk)) == ["me"] and plays(desk, "me")


def test_a_solution_in_c_sharp_is_one_upload(desk):
    files = {"Snake.sln": "", "Snake/Snake.csproj": "<Project/>", "Snake/Program.cs": CSHARP}
    deliver(desk, files | {"Snake.Tests/Snake.Tests.csproj": "", "Snake.Tests/A.cs": "x"}, "me")
    desk.config([])
    desk.run("add", "me")
    assert list(bots(desk)) == ["me"] and "Tests" not in bots(desk)["me"]["build"]


def test_a_build_tool_says_what_its_project_lacks(desk):
    require(desk, "cargo")
    programs = "project(p C)\nadd_executable(a a.c)\nadd_executable(b a.c)"
    deliver(desk, {"CMakeLists.txt": programs, "a.c": C}, "in/al")
    needs = PACKAGE % "p" + '[dependencies]\nno-such = "1"'
    deliver(desk, {"Cargo.toml": needs, "src/main.rs": RUST}, "in/bo")
    desk.run("init", "--from", "in")
    al, bo = (row["problems"][0].splitlines()[0] for row in desk.json("check", status=1))
    assert "several programs: a, b" in al and "`no-such`" in bo


def test_canvas_names_without_authors_and_with_numbers(desk):
    reads = 'text = "".join(open(f"book-{n}.txt").read() for n in (1, 2)) + open("w.txt").read()\n'
    files = {
        "anon_aB3xZ_7001_bot-1.py": reads + 'open("level-3.txt")\n' + BOT,
        "anon_aB3xZ_7002_book-1.txt": "",
        "anon_aB3xZ_7003_book-2.txt": "",
        "anon_aB3xZ_7004_level-3.txt": "",
        "anon_aB3xZ_7005_w.txt": "old",
        "anon_aB3xZ_7006_w-1.txt": "new",
        "LATE_anon_Ab3Xz_7007_bot.py": BOT,
    }
    deliver(desk, files)
    desk.run("init", "--from", "in")
    late = {name: bot.get("late") for name, bot in bots(desk).items()}
    assert late == {"anon_Ab3Xz": True, "anon_aB3xZ-2": None}
    assert plays(desk, "anon_aB3xZ-2") and source_of(desk, "anon_aB3xZ-2", "w.txt") == "new"


def git(desk, *words):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run(["git", *identity, *words], cwd=desk.folder, check=True, capture_output=True)


def push(desk, text):
    desk.write("zed/player/a.py", text)
    desk.write("zed/notes/plan.txt", "")
    git(desk, "-C", "zed", "add", ".")
    git(desk, "-C", "zed", "commit", "-m", "more")
    git(desk, "-C", "zed", "push", "../hub/zed.git", "HEAD:refs/heads/pushed")


@pytest.fixture
def repositories(desk):
    desk.config([])
    git(desk, "init", "zed")
    git(desk, "init", "--bare", "hub/zed.git")
    push(desk, BOT)


@pytest.mark.parametrize("path", ["zed", "zed/.git", "hub/zed.git", "hub", "zed.git.zip"])
def test_a_repository_is_one_upload(desk, repositories, path):
    shutil.make_archive(desk.folder / "zed.git", "zip", desk.folder / "hub")
    desk.run("add", path)
    assert list(bots(desk)) == ["zed"] and plays(desk, "zed")


def test_a_bare_repository_is_its_latest_commit(desk, repositories):
    desk.run("add", "hub/zed.git")
    git(desk, "-C", "hub/zed.git", "gc")
    assert "1 unchanged" in desk.run("add", "hub/zed.git").stderr
    for text in (BOT + "# new", BOT):
        push(desk, text)
        assert "1 updated" in desk.run("add", "hub/zed.git").stderr
        assert source_of(desk, "zed", "player/a.py") == text


def test_a_repository_without_files_of_its_own_is_not_understood(desk, repositories):
    git(desk, "init", "--bare", "hub/new.git")
    git(desk, "clone", "--bare", "--shared", "hub/zed.git", "hub/copy.git")
    desk.run("add", "hub")
    assert "has no commit" in bots(desk)["new"]["not_understood"]
    assert bots(desk)["copy"]["not_understood"].startswith("copy.git/objects/info/alternates leads")


def test_a_bare_repositorys_files_are_written_as_they_are_stored(desk, repositories):
    text = BOT + "# $Id$\n"
    desk.write("zed/.gitattributes", "*.py ident eol=crlf\n")
    desk.write("hub/zed.git/info/attributes", "*.py working-tree-encoding=UTF-32\n")
    push(desk, text)
    desk.run("add", "hub/zed.git")
    assert (desk.folder / "unpacked/zed/player/a.py").read_bytes() == text.encode()


def test_a_bare_repositorys_config_has_no_effect(desk, repositories):
    # Git would fail if it read the first, and would change or refuse the files by the second.
    broken, attributes = desk.write("broken", "["), desk.write("attributes", "* filter=secret")
    with open(desk.folder / "hub/zed.git/config", "a") as config:
        config.write(f"[core]\nautocrlf = true\nattributesfile = {attributes}\n")
        config.write(f"[include]\npath = {broken}\n")
    desk.run("add", "hub/zed.git")
    assert (desk.folder / "unpacked/zed/player/a.py").read_bytes() == BOT.encode()
    # Git has no use for this name, so it would not wait on it.
    os.mkfifo(desk.folder / "hub/zed.git/pipe")
    assert "zed.git/pipe is neither a file nor a folder" in desk.run("add", "hub/zed.git").stderr


def test_a_bare_repository_may_have_longer_hashes(desk):
    desk.config([])
    git(desk, "init", "--object-format=sha256", "zed")
    git(desk, "init", "--object-format=sha256", "--bare", "hub/zed.git")
    push(desk, BOT)
    desk.run("add", "hub/zed.git")
    assert source_of(desk, "zed", "player/a.py") == BOT


def test_a_checkout_that_fails_late_is_removed_at_once(desk, repositories):
    desk.write("zed/weights.bin", "version https://git-lfs.github.com/spec/v1\n")
    push(desk, BOT)
    # This bot's build holds the call while the test looks.
    gate = desk.write("gate/closed", "")
    waits = f"for n in $(seq 900); do test -e {gate} || break; sleep 0.1; done"
    deliver(desk, {"al/bot.py": BOT})
    desk.run("add", "in/al")
    config = desk.folder / "tournament.toml"
    config.write_text(config.read_text() + 'read = ["gate"]\n')
    deliver(desk, {"al/run.sh": "exec python3 bot.py", "al/build.sh": waits})
    adding = desk.start("add", "--check", "hub/zed.git", "in/al")
    assert any("building al" in line for line in adding.stderr)
    left = list(desk.folder.glob(".snakeladder-add-*/**/a.py"))
    gate.unlink()
    adding.communicate()
    assert not left
    assert "Git LFS, outside the repository. Commit" in bots(desk)["zed"]["not_understood"]


def replace_in(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_whole_kit_plays_as_its_edited_starter_with_its_params(desk):
    desk.run("init", "in/al")
    kit = desk.folder / "in/al/tournament.toml"
    said = desk.run("init", "--from", "in").stderr
    assert "with any params" in said and "not_understood" in bots(desk)["al"]

    desk.write("in/al/bots/python/bot.py", BOT)
    for old, new in [("0", "2.5"), ("2.5", "3")]:
        replace_in(kit, f"hug = {old} }}", f"hug = {new} }}")
        assert "left out: keep_alive" in desk.run("add", "in").stderr
        bot = bots(desk)["al"]
        assert (bot["dir"], bot["params"]["hug"]) == ("in/al/bots/python", float(new))
    assert plays(desk, "al")

    replace_in(desk.folder / "tournament.toml", "hug = 3", "hug = 7")
    replace_in(kit, "hug = 3 }", "hug = 4 }")
    assert "left out for yours" in desk.run("add", "in").stderr
    assert bots(desk)["al"]["params"]["hug"] == 7


def test_of_untouched_starters_the_one_that_is_guessed_has_its_params(desk):
    desk.run("init", "in/al")
    for language in ("cpp", "java", "javascript"):
        shutil.rmtree(desk.folder / "in/al/bots" / language)
    replace_in(desk.folder / "in/al/tournament.toml", "hug = 0 }", "hug = 2.5 }")
    assert "python is a guess" in desk.run("init", "--from", "in").stderr
    assert bots(desk)["al"]["params"]["hug"] == 2.5


def test_an_uploads_config_gains_it_nothing_outside_its_folder(desk):
    table = '[[bot]]\nname = "me"\ndir = "%s"\ncommand = "%s"\nread = ["../bo"]\nmove_ms = 900'
    deliver(desk, {"bot.py": BOT, "tournament.toml": table % (".", "../bo/bot.py")}, "in/al")
    deliver(desk, {"bot.py": BOT}, "in/bo")
    deliver(desk, {"a.py": BOT, "tournament.toml": table % ("../bo", "python3 bot.py")}, "in/cy")
    assert "left out: move_ms, read, command" in desk.run("init", "--from", "in").stderr
    al, _, cy = bots(desk).values()
    assert (al["dir"], al["command"], cy["dir"]) == ("in/al", "python3 bot.py", "in/cy")
    assert not {"read", "move_ms"} & {*al, *cy}
