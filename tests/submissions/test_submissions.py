"""From a course site's download to a config: `init --from`, `add` and `check`."""

import re
import tarfile

import pytest
from languages import CMAKE, CSHARP, JAVA, MOVES, RUST, C, plays, require
from uploads import BOT, bots, deliver, source_of, tarred, zipped

READS = 'import sys\ndef play():\n    print("ascii", flush=True)\n'
READS += '    for line in sys.stdin:\n        line == "\\n" and print(".", flush=True)\n'
MAIN = 'if __name__ == "__main__":\n    play()\n'
GO = 'package main\nimport "os"\nfunc main() { os.Stdout.WriteString(%s) }' % MOVES
RUN = "#!/bin/sh\nexec ./bot\n"
LIBRARY = "int helper(void) { return 1; }\n"

# A tool that it needs, and its files.
PROJECTS = {
    "java in packages": (
        "javac",
        {
            "pom.xml": "<dependency><artifactId>junit</artifactId><scope>test</scope></dependency>",
            "src/main/java/org/demo/Bot.java": "package org.demo;\n" + JAVA % "new Help()",
            "src/main/java/org/demo/Help.java": "package org.demo; class Help {}\n// no main(é)",
            "src/test/java/org/demo/BotTest.java": "import org.junit.Test;",
        },
    ),
    "cmake": (
        "cmake",
        {
            "CMakeLists.txt": "project(viper C)\nadd_subdirectory(src) # add_executable(no)\n",
            "src/CMakeLists.txt": "add_executable(${PROJECT_NAME} a.c)\nadd_executable(test_a x.c)",
            "src/a.c": C,
            "src/x.c": "broken",
        },
    ),
    "run.sh and cmake": ("cmake", {"CMakeLists.txt": CMAKE, "main.c": C, "run.sh": "./build/bot"}),
    "run.sh with a doubled slash": (
        "cmake",
        {"CMakeLists.txt": CMAKE, "main.c": C, "run.sh": ".//bot"},
    ),
    "run.sh and make": (
        "make",
        {"b.c": C, "Makefile": "bot: b.c\n\tcc -o bot b.c\n", "run.sh": RUN},
    ),
    "run.sh and install.sh": ("cc", {"b.c": C, "install.sh": "cc -o bot b.c", "run.sh": RUN}),
    "run.sh and a source": ("gcc", {"b.c": C, "run.sh": "./bin/viper"}),
    "run.sh and java": ("javac", {"Bot.java": JAVA % "", "run.sh": "java -cp out Bot"}),
    "run.sh that compiles": ("gcc", {"b.c": C, "run.sh": "gcc b.c && ./a.out"}),
    "make with variables": (
        "make",
        {
            "Makefile": "OUT := viper\r\n.PHONY: all\r\nall: $(OUT)\r\n$(OUT): a.o\r\n\t$(CC) -o $@ $^\r\n",
            "a.c": C,
        },
    ),
    "make run": ("python3", {"Makefile": "run:\n\t@python b.py\n", "a.py": "x", "b.py": BOT}),
    "c in folders": (
        "gcc",
        {"src/a.c": '#include "h.h"\n' + C, "src/h.c": LIBRARY, "include/h.h": "", "tests/t.c": C},
    ),
    "c and a plot": ("gcc", {"play.c": C, "plot.py": "import matplotlib"}),
    "python and tests": (
        "python3",
        {"viper.py": READS + MAIN, "test_viper.py": "import viper\n" + MAIN, "tests/all.py": MAIN},
    ),
    "python and a trainer": (
        "python3",
        {"go.py": "from brain import play\n" + MAIN, "brain.py": READS, "main.py": MAIN},
    ),
    "python package": (
        "python3",
        {"v/__init__.py": "", "v/__main__.py": "from .a import play\nplay()", "v/a.py": READS},
    ),
    "windows script": ("python3", {"run.sh": "\ufeff#!/bin/sh\r\npython3 b.py\r\n", "b.py": BOT}),
    "node": (
        "node",
        {
            "package.json": '{"scripts": {"start": "node lib/b.js"}, "devDependencies": {"x": "1"}}',
            "lib/b.js": f"console.log({MOVES})",
            "index.js": "throw 1",
        },
    ),
    "typescript": (
        "tsc",
        {
            "package.json": '{"type": "module", "main": "dist/go.js"}',
            "src/go.ts": 'import { moves } from "./moves.js";\nprocess.stdout.write(moves);',
            "src/moves.ts": f"export const moves: string = {MOVES};",
        },
    ),
    "make of folders first": (
        "make",
        {
            "Makefile": "B = no\nB = out/v\nall: dirs $(B)\ndirs:\n\tmkdir out\n$(B): a.c\n\tcc -o $@ a.c\n",
            "a.c": C,
        },
    ),
    "words in an echo": (
        "python3",
        {"run.sh": 'echo "ok; go make" >&2; exec python3 b.py', "b.py": BOT, "bot.py": "x"},
    ),
    "a note beside the project": (
        "make",
        {
            "AUTHORS.txt": "",
            "p/Makefile": "v: a.c\n\tcc -DNO=0 -o v a.c\n",
            "p/a.c": C + "int n = NO;",
        },
    ),
    "node with arguments": (
        "node",
        {
            "package.json": '{"scripts": {"start": "node b.js --hard"}}',
            "b.js": f"process.argv[2] && console.log({MOVES})",
        },
    ),
    "gradle with resources": (
        "javac",
        {
            "build.gradle": "application { mainClass = 'Bot' }",
            "src/main/java/Bot.java": JAVA % 'Bot.class.getResource("/w.txt").toString()',
            "src/main/java/Main.java": (JAVA % "System.exit(1)").replace("Bot", "Main"),
            "src/main/resources/w.txt": "",
        },
    ),
    "pyproject": (
        "python3",
        {
            "pyproject.toml": '[project.scripts]\nviper = "v.a:play"',
            "requirements.txt": "pytest\r\n".encode("utf-16"),
            "src/v/a.py": READS,
            "bot.py": "x",
        },
    ),
    "a folder called bot": ("gcc", {"main.c": '#include "bot/a.h"\n' + C, "bot/a.h": ""}),
    "c#": ("mcs", {"Program.cs": CSHARP, "Help.cs": "class Help {}"}),
    "go": ("go", {"go.mod": "module viper\ngo 1.19\n", "cmd/viper/main.go": GO}),
    "cargo": (
        "cargo",
        {"Cargo.toml": '[package]\nname = "viper"\nversion = "0.1.0"\n', "src/main.rs": RUST},
    ),
}

NOT_UNDERSTOOD = {
    "one.py, two.py": {"one.py": BOT, "two.py": BOT},
    "only report.pdf": {"report.pdf": "%PDF"},
    "network.*: lodash": {
        "package.json": '{"dependencies": {"lodash": "4"}}',
        "bot.js": "const _ = require('lodash');",
    },
    "network.*: no-such-thing": {
        "requirements.txt": "pytest\nno-such-thing==1",
        "bot.py": "import no_such_thing",
    },
    "network.*: pip install numpy": {"run.sh": "python3 a.py", "setup.sh": "pip install numpy"},
    "bot.py is empty": {"bot.py": ""},
    "starts ./bot": {"run.sh": RUN},
    "only Makefile": {"Makefile": "run:\n\t./../other/bot\n"},
    "several archives": {"a.zip": "", "b.zip": ""},
    "a.zip is damaged": {"a.zip": "PK\3\4 and no more"},
}


@pytest.mark.parametrize("kind", PROJECTS)
def test_a_project_plays_by_what_it_says_of_itself(either_desk, kind):
    tool, files = PROJECTS[kind]
    require(either_desk, tool)
    # One user gets it as a folder, and the other as an archive.
    wrapped = {f"hand in/{name}": text for name, text in files.items()}
    deliver(either_desk, *([{"me.zip": zipped(wrapped)}] if either_desk.user else [files, "in/me"]))
    said = either_desk.run("init", "--from", "in").stderr
    assert ("warning: me" in said) == (kind == "run.sh that compiles"), said
    assert plays(either_desk, "me")


def test_what_is_not_understood_is_named_and_unranked(desk):
    for number, files in enumerate(NOT_UNDERSTOOD.values()):
        deliver(desk, files, f"in/s{number}")
    deliver(desk, {"a.py": BOT, "b/bot.py": BOT, "b/other.py": BOT + MAIN})
    said = desk.run("init", "--from", "in").stderr
    for number, reason in enumerate(NOT_UNDERSTOOD):
        assert re.search(f"warning: s{number} is not understood: .*{reason}", said)
    assert "warning: b: it could start in any of bot.py, other.py, and bot.py is a guess" in said
    assert f"2 entered, 0 updated, {len(NOT_UNDERSTOOD)} not understood" in said
    lost = {f"s{number}" for number in range(len(NOT_UNDERSTOOD))}
    assert {row["bot"] for row in desk.json("run") if row["rank"] is None} == lost
    checked = desk.json("check", status=1)
    assert {row["bot"] for row in checked if row["status"] == "not understood"} == lost

    config = desk.folder / "tournament.toml"
    config.write_text(config.read_text().replace('"s0"\n', '"s0"\ncommand = "python3 two.py"\n', 1))
    assert plays(desk, "s0")


DOWNLOAD = {
    "smithjo_1234_56789_bot.zip": zipped({"bot.py": "raise"}),
    "smithjo_LATE_1234_56990_bot-1.zip": zipped({"bot.py": BOT}),
    "leeann_777_60001_bot-2.py": "import util\n" + BOT,
    "leeann_777_60002_util.py": "",
    "Zoë Ñ_4001_assignsubmission_file_/my bot.tar.gz": tarred({"é/bot.py": BOT}),
    "Zoë Ñ_4001_assignsubmission_onlinetext_/onlinetext.html": "hello",
    "Zoë Ñ_4002_assignsubmission_file/bot.py": BOT,
    "Snake 1_kpatel_attempt_2030-01-05-10-00-00_old.py": "raise",
    "Snake 1_kpatel_attempt_2030-01-06-09-00-00_new.py": BOT,
    "Snake 1_kpatel_attempt_2030-01-06-09-00-00.txt": "receipt",
    "31-900 - Al Wu - Dec 9, 2029 1159 AM/bot.py": "raise",
    "31-900 - Al Wu - Dec 9, 2029 105 PM/bot.py": BOT,
    "viper-main (1).zip": zipped({"__MACOSX/._x": "", "viper-main\\bot.py": BOT}),
    "nested.tar.xz": tarred({"bot.py": BOT}, "w:xz"),
    "fay_107_5008_bot.zip": zipped({"x/bot.py": BOT}),
    "fay_107_5009_report.zip": zipped({"report.pdf": ""}),
    "fay_107_5010_plot.py": "print(1)",
    "Snake_j_kpatel_attempt_2030-01-05-10-00-00_bot.py": BOT,
    "team_2030_001_a.py": BOT,
    "index.html": "",
}
AUTHORS = {
    "fay",
    "j_kpatel",
    "team_2030_001_a",
    "smithjo",
    "leeann",
    "Zoë Ñ",
    "Zoë Ñ-2",
    "kpatel",
    "Al Wu",
    "viper",
    "nested",
}


@pytest.mark.parametrize("packed", [False, True])
def test_a_download_gets_its_authors_names_and_their_last_attempts(either_desk, packed):
    desk = either_desk
    if packed:
        desk.write("in.zip", zipped({f"all/{name}": file for name, file in DOWNLOAD.items()}))
    else:
        deliver(desk, DOWNLOAD)
    source = "in.zip" if packed else "in"
    assert "11 entered, 0 updated, 0 not understood" in desk.run("init", "--from", source).stderr
    assert all(plays(desk, name) for name in AUTHORS) and set(bots(desk)) == AUTHORS
    before = (desk.folder / "tournament.toml").read_text()
    assert "0 entered, 0 updated, 0 not understood, 11 unchanged" in desk.run("add", source).stderr
    assert (desk.folder / "tournament.toml").read_text() == before

    full_name = "Zoë Ñ_4002_assignsubmission_file"
    assert desk.json("match", full_name)[0]["bot"] == "Zoë Ñ-2"
    desk.run("run", "--matches", 110)
    assert desk.json("stats", "tournament.db", full_name)["ranking"][0]["bot"] == "Zoë Ñ-2"
    assert not list(desk.folder.glob(".snakeladder-add*"))


def test_uploads_that_share_a_file_number_are_not_from_canvas(desk):
    names = {f"cs_101_2026_{name}" for name in ("al", "bo", "cy")}
    deliver(desk, {f"{name}/bot.py": BOT for name in names})
    deliver(desk, {f"cs_102_2026_team-{number}.py": BOT for number in (1, 2)})
    copies = ("sm_1234_50001_bot.zip", "sm_LATE_1234_50001_bot (1).zip")
    deliver(desk, dict.fromkeys(copies, zipped({"bot.py": BOT})))
    desk.run("init", "--from", "in")
    assert set(bots(desk)) == names | {"cs_102_2026_team-1", "cs_102_2026_team-2", "sm"}


def test_of_an_authors_files_the_later_wins(desk):
    deliver(
        desk,
        {
            "sm_1234_50001_bot.zip": zipped({"bot.py": "raise", "data": "kept"}),
            "sm_1234_50009_bot.py": BOT,
            "jo_1235_50002_bot.py": "raise",
            "jo_1235_50003_bot.zip": zipped({"bot.py": BOT}),
        },
    )
    assert "later files replace bot.py" in desk.run("init", "--from", "in").stderr
    assert source_of(desk, "sm") == source_of(desk, "jo") == BOT
    assert source_of(desk, "sm", "data") == "kept"


def test_one_upload_cannot_spoil_the_intake_or_the_config(desk):
    with_data = zipped({"bot.py": BOT, "data/x": ""})
    cargo = '[package]\ndefault-run = "%s"\n[dev-dependencies]'
    odd = {
        "long/run.sh": "./" + "é" * 9000,
        "escapes/Cargo.toml": cargo % ("<" * 3000),
        "escapes/src/main.rs": RUST,
        "nul/Cargo.toml": cargo % "\\u0000",
        "nul/src/main.rs": RUST,
        "deep.zip": zipped({("<" * 250 + "/") * 12 + "bot.py": BOT}),
        "sm_1234_50001_bot.zip": with_data,
        "sm_1234_50002_data": "",
        "jo_1235_50003_data": "",
        "jo_1235_50004_bot.zip": with_data,
    }
    # Two authors of one name, which is narrow but long.
    twins = {"a" * 60 + "\u0301" * 40 + ending: BOT for ending in (".py", " (1).py")}
    deliver(desk, odd | twins | {"good.zip": zipped({"bot.py": BOT, "a" * 252 + ".sh": "\r\n"})})
    said = desk.run("init", "--from", "in").stderr
    assert "3 entered, 0 updated, 6 not understood" in said
    assert said.count("both a file and a folder called data") == 2 and plays(desk, "good")


def test_add_saves_no_config_that_is_too_large_to_load(desk):
    config = desk.config([])
    before = config.read_text().ljust(1023) + "\n" + ("#" * 1023 + "\n") * 4095
    config.write_text(before)
    deliver(desk, {"al.py": BOT})
    assert "nothing was changed" in desk.refusal("add", "in") and config.read_text() == before


def test_a_former_name_that_is_in_use_is_blamed_on_was(desk):
    both = [{"name": "al", "builtin": "flood", "was": "bob"}, {"name": "bob", "builtin": "flood"}]
    for order in (both, both[::-1]):
        desk.config(order)
        assert re.search('duplicate name "bob".*`was`', desk.refusal("run"))


def test_add_tells_one_submission_from_many(desk):
    desk.config([])
    deliver(
        desk,
        {
            "one/bot.py": "import util\n" + BOT,
            "one/util.py": "",
            "many/a.py": BOT,
            "many/b.py": BOT,
        },
    )
    deliver(desk, {"two.zip": zipped({"x/main.py": BOT}), "three.py": BOT})
    desk.run("add", "in/one", "in/many", "in/two.zip", "in/three.py")
    assert set(bots(desk)) == {"one", "a", "b", "two", "three"}
    deliver(desk, {f"{name}.zip": zipped({"player.py": BOT}) for name in ("yan", "xia")})
    assert all(
        f"entered {name}" in desk.run("add", f"in/{name}.zip").stderr for name in ("yan", "xia")
    )
    desk.write("in/two.zip", b"damaged")
    assert "in/two.zip" in desk.refusal("add", "in/two.zip") and plays(desk, "two")
    assert "missing" in desk.refusal("add", "nothing")


def test_nothing_is_unpacked_outside_the_bots_folder_or_past_the_limits(desk):
    outside = desk.write("outside/kept", "as it was").parent
    nested = zipped({"bot.py": BOT})
    for _ in range(3):
        nested = zipped({"inner.zip": nested})
    # Only its header claims so much.
    huge = tarfile.TarInfo("bot.py")
    huge.size = 600 << 20
    hostile = {
        "up.zip": (zipped({"../../../outside/kept": "x"}), "leads outside"),
        "root.tar": (tarred({f"{outside}/kept": "x"}, "w"), "leads outside"),
        "back.zip": (zipped({"..\\..\\..\\outside\\kept": "x"}), "leads outside"),
        "deep.zip": (zipped({"a/" * 50 + "bot.py": BOT}), "over 40 deep"),
        "nested.zip": (nested, "over 3 deep"),
        "many.zip": (zipped({f"{number}": "" for number in range(20_001)}), "over 20,000 files"),
        "huge.tar": (huge.tobuf() + bytes(1024), "over 512 MiB"),
        "clash.zip": (zipped({"a": "", "a/b": ""}), "cannot be made"),
    }
    deliver(desk, {name: content for name, (content, _) in hostile.items()})
    deliver(desk, {"link.tgz": tarred({"out/kept": "x", "bot.py": BOT}, out=outside)})
    said = desk.run("init", "cup", "--from", "in").stderr
    for name, (_, reason) in hostile.items():
        assert re.search(f"{name.split('.')[0]} is not understood: .*{reason}", said)
    assert [path.read_text() for path in outside.iterdir()] == ["as it was"]
    assert [path.name for path in (desk.folder / "cup/unpacked").iterdir()] == ["link"]
    assert not any(path.is_symlink() for path in (desk.folder / "cup").rglob("*"))


def test_a_refused_init_leaves_nothing(desk):
    deliver(desk, {"notes.txt": ""})
    assert "holds no submissions" in desk.refusal("init", "cup", "--from", "in")
    assert not (desk.folder / "cup").exists()


def test_check_sums_up_and_writes_feedback(desk):
    deliver(
        desk,
        {
            "good.py": READS + MAIN,
            "stray.py": "print('hi')\n" + READS + MAIN,
            "windows.py": READS.replace('"ascii"', '"ascii\\r"') + MAIN,
            "crashes.py": "1 / 0",
            "unbuilt.c": "int main(void) { oops }",
        },
    )
    desk.run("init", "--from", "in")
    printed = desk.run("check", "-o", "feedback", status=1).stdout
    assert (
        "1 of 5 bots ok\n  problems (3): crashes, stray, windows\n  broken (1): unbuilt" in printed
    )
    feedback = {path.stem: path.read_text() for path in (desk.folder / "feedback").iterdir()}
    assert "displaced the handshake" in feedback["stray"]
    assert "`ascii\\r\\n`" in feedback["windows"] and "oops" in feedback["unbuilt"]
    assert 'File "crashes.py"' in feedback["crashes"] and feedback["good"].startswith("good: ok")
    assert not any(str(desk.folder) in text for text in feedback.values())
    assert desk.run("check", "good", "--format", "csv").stdout.startswith(
        "bot,ok,status,problems,remarks\ngood,true,ok,,"
    )


def test_what_the_first_release_ran_is_still_understood(desk):
    tools = '{"devDependencies": {"x": "1"}, "dependencies": {"prettier": "3"}}'
    deliver(desk, {"a/bot.py": BOT, "a/main.py": BOT, "b/bot.py": BOT, "b/package.json": tools})
    assert "bot.py is a guess" in desk.run("init", "--from", "in").stderr
    assert [bot["command"] for bot in bots(desk).values()] == ["python3 bot.py"] * 2
