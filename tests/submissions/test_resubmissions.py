"""What `add` does to the bots that a config has already."""

import fcntl
import os
import subprocess

import pytest
from harness import PYTHON, wait_until
from languages import C, plays
from uploads import BOT, bots, deliver, source_of, zipped

NEW = BOT + "# new"


def edit(desk, old, new):
    config = desk.folder / "tournament.toml"
    assert old in config.read_text()
    config.write_text(config.read_text().replace(old, new, 1))


def hand_in(desk, files, packed, name="al", folder="in"):
    if packed:
        deliver(desk, {f"{name}.zip": zipped(files)}, folder)
    else:
        deliver(desk, files, f"{folder}/{name}")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_resubmission_updates_its_bot_and_edits_survive(desk, line_end):
    deliver(
        desk,
        {f"{name}_10{len(name)}_2000_b.zip": zipped({"bot.py": BOT}) for name in ("al", "béa")},
    )
    desk.run("init", "--from", "in")
    config = desk.folder / "tournament.toml"
    text = config.read_text().replace('name = "al"', '# mine\nNAME = "Ålbert"  # é\nmove_ms = 7')
    head, _, tail = text.rpartition('"python3 bot.py"')
    config.write_bytes(
        f'{head}"python3 -O bot.py"  # faster{tail}'.replace("\n", line_end).encode()
    )
    config.chmod(0o600)

    deliver(
        desk, {"al_102_3000_b-1.zip": zipped({"b.c": C}), "béa_103_3001_bot.py": BOT + "#"}, "late"
    )
    deliver(desk, {"cy.py": BOT}, "late")
    assert "1 entered, 2 updated, 0 not understood" in desk.run("add", "late").stderr
    now = bots(desk)
    albert = now["Ålbert"]
    assert (albert["command"], albert["move_ms"]) == ("./bot", 7) and plays(desk, "Ålbert")
    assert now["béa"]["command"] == "python3 -O bot.py" and source_of(desk, "béa").endswith("#")
    kept = config.read_bytes().decode()
    assert all(part + line_end in kept for part in ("# mine", "# é", "# faster"))
    assert kept.count("\n") == kept.count(line_end) and config.stat().st_mode & 0o777 == 0o600
    assert not (desk.folder / "unpacked/al/bot.py").exists()
    assert (desk.folder / "unpacked/.al.before/bot.py").exists()
    desk.write("al_102_4000_report.pdf", "")
    assert "its earlier upload plays on" in desk.run("add", "al_102_4000_report.pdf").stderr
    assert "is an earlier attempt" in desk.run("add", "in").stderr and bots(desk) == now


def test_a_bot_that_was_entered_by_hand_is_known_by_its_dir(desk):
    folder = "Al Wu_31_assignsubmission_file_"
    deliver(desk, {f"{folder}/bot.py": BOT})
    desk.config([{"name": folder, "dir": f"in/{folder}", "command": "python3 -S bot.py"}])
    assert "0 entered, 1 updated" in desk.run("add", "in").stderr
    assert bots(desk)[folder]["command"] == "python3 -S bot.py"


def test_names_that_only_look_like_canvas_stay_apart_in_later_calls(desk):
    deliver(desk, {"cs_101_2026_al/bot.py": BOT})
    desk.run("init", "--from", "in")
    deliver(desk, {"cs_101_2026_bo/bot.py": BOT + "#"}, "late")
    assert "1 entered, 0 updated" in desk.run("add", "late").stderr
    desk.write("cs_101_2026_bo (1).zip", zipped({"bot.py": NEW}))
    assert "0 entered, 1 updated" in desk.run("add", "cs_101_2026_bo (1).zip").stderr
    assert [source_of(desk, name) for name in bots(desk)] == [BOT, NEW]


@pytest.mark.parametrize("source", ["in", "in.zip"])
def test_a_folder_of_known_uploads_is_not_one_project(desk, source):
    def download(text):
        files = {"al.zip": zipped({"bot.py": text}), "bo.zip": zipped({"bot.py": BOT})}
        files["snake.py"] = BOT
        deliver(desk, files)
        desk.write("in.zip", zipped({f"all/{name}": file for name, file in files.items()}))

    download(BOT)
    assert "3 entered" in desk.run("init", "--from", source).stderr
    download(NEW)
    assert "0 entered, 1 updated" in desk.run("add", source).stderr
    assert source_of(desk, "al") == NEW
    desk.config([])
    assert "is taken as one submission" in desk.run("add", source).stderr


def test_a_project_may_hold_a_file_of_a_known_name(desk):
    deliver(desk, {"bot.py": BOT, "viper/bot.py": BOT})
    desk.run("init", "--from", "in")
    deliver(desk, {"viper/bot.py": NEW, "viper/viper/__init__.py": ""}, "late")
    assert "is taken as one submission" in desk.run("add", "late/viper").stderr
    assert {name: source_of(desk, name) for name in bots(desk)} == {"bot": BOT, "viper": NEW}


def test_an_edit_while_add_runs_is_kept(desk):
    deliver(desk, {"al.py": BOT})
    desk.run("init", "--from", "in")
    deliver(desk, {"al.py": NEW})
    # A full pipe holds it at its first line.
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    adding = desk.start("add", "in", stderr=writer)
    os.close(writer)
    with open(reader) as said:
        wait_until(lambda: list(desk.folder.glob(".snakeladder-add-*")))
        edit(desk, 'name = "al"', 'name = "al"\nmove_ms = 7')
        assert "nothing was changed" in said.read()
    adding.communicate()
    assert adding.returncode == 2
    assert bots(desk)["al"]["move_ms"] == 7 and source_of(desk, "al", "al.py") == BOT


@pytest.mark.parametrize("packed", [False, True])
def test_an_upload_is_entered_once_its_package_is_installed(desk, packed):
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", desk.folder / "v"], check=True)
    desk.environment["PATH"] = f"{desk.folder}/v/bin:{os.environ['PATH']}"
    hand_in(desk, {"bot.py": "import foopkg", "requirements.txt": "foopkg"}, packed)
    assert "foopkg" in desk.run("init", "--from", "in").stderr
    (desk.folder / bots(desk)["al"]["dir"] / "bot.py").write_text("import foopkg\n" + NEW)
    assert "1 not understood" in desk.run("add", "in").stderr
    (next(desk.folder.glob("v/lib/*/site-packages")) / "foopkg").mkdir()
    assert "1 updated, 0 not understood" in desk.run("add", "in").stderr
    assert "not_understood" not in bots(desk)["al"] and source_of(desk, "al").endswith(NEW)


def test_earlier_files_do_not_pass_for_a_damaged_upload(desk):
    hand_in(desk, {"a.py": BOT, "b.py": BOT}, True)
    desk.run("init", "--from", "in")
    deliver(desk, {"al.zip": "PK\3\4 and no more"})
    for _ in range(2):
        assert "is damaged" in desk.run("add", "in").stderr


@pytest.mark.parametrize("packed", [False, True])
def test_copies_of_a_table_are_all_updated(desk, packed):
    hand_in(desk, {"bot.py": BOT}, packed)
    config = desk.config([])
    desk.run("add", "in")
    table = config.read_text().partition("[[bot]]")[2].replace('"al"', '"odds"\nmove_ms = 7', 1)
    config.write_text(f"{config.read_text()}[[bot]]{table}")
    assert "0 entered, 0 updated, 0 not understood, 2 unchanged" in desk.run("add", "in").stderr
    hand_in(desk, {"bot.py": NEW}, packed, folder="late")
    assert "0 entered, 2 updated" in desk.run("add", "late").stderr
    assert source_of(desk, "al") == source_of(desk, "odds") == NEW


def test_uploads_of_one_name_are_told_apart_or_left_out(desk):
    desk.config([])
    for folder in "ab":
        hand_in(desk, {"bot.py": BOT + "#" + folder}, True, "bot", folder)
    desk.run("add", "a/bot.zip", "b/bot.zip")
    assert "2 unchanged" in desk.run("add", "b/bot.zip", "a/bot.zip").stderr
    before = bots(desk)
    hand_in(desk, {"bot.py": NEW}, True, "bot", "b")
    said = desk.run("add", "b/bot.zip").stderr
    assert "any of bot, bot-2" in said and "1 left out" in said and bots(desk) == before
    assert "0 entered, 1 updated" in desk.run("add", "b/bot.zip", "a/bot.zip").stderr
    assert source_of(desk, "bot").endswith("#a") and source_of(desk, "bot-2") == NEW


def test_an_attempt_is_as_late_as_its_last_file(desk):
    for number, text in {50002: "old", 50009: "new", 50010: "other", 50011: "new"}.items():
        deliver(desk, {"sm_1234_50001_bot.py": BOT, f"sm_1234_{number}_util.py": text}, number)
    desk.config([])
    for later, earlier in [(50009, 50002), (50011, 50010)]:
        desk.run("add", later)
        assert "is an earlier attempt" in desk.run("add", earlier).stderr
        assert source_of(desk, "sm", "util.py") == "new"


@pytest.mark.parametrize("first_packed", [False, True])
@pytest.mark.parametrize("packed", [False, True])
def test_an_edited_dir_lasts_while_uploads_have_it(desk, first_packed, packed):
    hand_in(desk, {"v1/bot.py": BOT, "v2/bot.py": BOT}, first_packed)
    desk.run("init", "--from", "in")
    first = bots(desk)["al"]["dir"]
    edit(desk, f'"{first}"', f'"{first}/v2"\ncommand = "python3 bot.py"')
    for folder in ("second", "third"):
        hand_in(desk, {"v1/bot.py": BOT, "v2/bot.py": f"{BOT}# {folder}"}, packed, folder=folder)
        assert f"updated al from {folder}: " in desk.run("add", folder).stderr
        assert source_of(desk, "al").endswith(folder) and plays(desk, "al")
    hand_in(desk, {"v3/bot.py": NEW}, packed, folder="last")
    assert "/v2 is not in the new upload" in desk.run("add", "last").stderr
    assert source_of(desk, "al") == NEW


def test_a_dir_that_was_not_edited_is_worked_out_again(desk):
    hand_in(desk, {"old/bot.py": BOT}, True)
    desk.run("init", "--from", "in")
    hand_in(desk, {"old/bot.py": BOT, "bot.py": NEW}, True)
    desk.run("add", "in")
    assert source_of(desk, "al") == NEW


def test_a_build_written_for_what_was_not_understood_stays(desk):
    hand_in(desk, {"a.c": C, "b.c": C}, False)
    desk.run("init", "--from", "in")
    edit(desk, 'name = "al"', 'name = "al"\nbuild = "cc -o bot a.c"')
    before = bots(desk)
    assert "1 not understood" in desk.run("add", "in").stderr and bots(desk) == before
    (desk.folder / "in/al/b.c").unlink()
    assert "with the build that you had set" in desk.run("add", "in").stderr
    assert bots(desk)["al"]["build"] == "cc -o bot a.c"


def test_a_known_project_may_hold_a_rival_to_spar_with(desk):
    deliver(desk, {"bob/bot.py": BOT, "carol/bot.py": BOT})
    desk.run("init", "--from", "in")
    deliver(desk, {"carol/bot.py": NEW, "carol/bob/bot.py": BOT + "# copy"}, "late")
    assert "0 entered, 1 updated" in desk.run("add", "late/carol").stderr
    assert (bots(desk)["bob"]["dir"], bots(desk)["carol"]["dir"]) == ("in/bob", "late/carol")


def test_an_edited_dir_lasts_through_an_attempt_that_changed_nothing(desk):
    files = {"easy/bot.py": BOT, "hard/bot.py": BOT + "# hard"}
    hand_in(desk, files, False, "al_101_1000_p")
    desk.run("init", "--from", "in", status=None)
    desk.config(
        [
            {
                "name": "al",
                "dir": "in/al_101_1000_p/hard",
                "command": "python3 bot.py",
                "submission": "al_101_1000_p",
            }
        ]
    )
    desk.run("add", "in")
    for attempt, more in [(2000, {}), (3000, {"hard/bot.py": NEW})]:
        hand_in(desk, files | more, False, f"al_101_{attempt}_p")
        desk.run("add", "in")
    assert bots(desk)["al"]["dir"] == "in/al_101_3000_p/hard"


def test_an_earlier_attempt_stands_in_for_one_not_understood_with_a_warning(desk):
    hand_in(desk, {"bot.py": BOT}, True, "al_101_1000_p")
    desk.run("init", "--from", "in")
    hand_in(desk, {"a.py": NEW, "b.py": NEW}, True, "al_101_2000_p", "late")
    assert "its earlier upload plays on" in desk.run("add", "late").stderr and plays(desk, "al")
    desk.run("add", "--force", "late")
    assert "not_understood" in bots(desk)["al"]
    assert "the earlier attempt al_101_1000_p.zip replaces" in desk.run("add", "in").stderr


def test_calls_at_once_take_turns(either_desk):
    desk = either_desk
    names = "abcdef"
    for name in names:
        desk.write(f"{name}.zip", zipped({"bot.py": f"{BOT}# {name}"}))
    desk.config([])
    calls = [desk.start("add", f"{name}.zip") for name in names]
    said = [call.communicate()[1] for call in calls]
    assert [call.returncode for call in calls] == [0] * len(names), said
    assert "".join(source_of(desk, name)[-1] for name in sorted(bots(desk))) == names


def test_calls_wait_for_an_init_that_has_not_written_its_config_yet(desk):
    for name in ("al", "bo", "cy"):
        hand_in(desk, {"bot.py": f"{BOT}# {name}"}, True, name, f"of-{name}")
    # A full pipe holds it at its first line.
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    first = desk.start("init", "--from", "of-al", stderr=writer)
    os.close(writer)
    with open(reader) as said:
        wait_until(lambda: list(desk.folder.glob(".snakeladder-add-*")))
        later = [desk.start("add", "of-bo"), desk.start("init", "--from", "of-cy")]
        assert all("waiting for another" in call.stderr.readline() for call in later)
        said.read()
    assert "exists already" in later[1].stderr.read()
    assert [call.wait() for call in (first, *later)] == [0, 0, 2]
    assert list(bots(desk)) == sorted(os.listdir(desk.folder / "unpacked")) == ["al", "bo"]


@pytest.mark.parametrize("sent", ["snakebot-main.zip", "viper.zip", "snakebot-main/bot.py"])
@pytest.mark.parametrize("first", [["inbox"], ["inbox/ann", "inbox/ben"]])
def test_a_members_folder_is_that_members_upload(desk, sent, first):
    def send(member, note):
        text = f"{BOT}# {member} {note}"
        deliver(
            desk, {sent: zipped({"bot.py": text}) if ".zip" in sent else text}, f"inbox/{member}"
        )

    desk.config([])
    send("ann", 1)
    send("ben", 1)
    for path in first:
        desk.run("add", path)
    for note, inner in [(2, ""), (3, sent.partition("/")[0])]:
        for member in ("ann", "ben"):
            send(member, note)
            assert "0 entered, 1 updated" in desk.run("add", f"inbox/{member}/{inner}").stderr
        assert [source_of(desk, name)[-5:] for name in bots(desk)] == [f"ann {note}", f"ben {note}"]
    assert list(bots(desk)) == ["ann", "ben"]
    assert "2 unchanged" in desk.run("add", "inbox").stderr


def test_a_folder_with_one_late_upload_is_not_an_author(desk):
    desk.config([])
    for week, name in enumerate(["al", "bo", "al"]):
        hand_in(desk, {"bot.py": f"{BOT}# {week}"}, True, name, f"downloads/{week}")
        desk.run("add", f"downloads/{week}")
    assert {name: source_of(desk, name)[-1] for name in bots(desk)} == {"al": "2", "bo": "1"}
    # One with a bot's name is that bot's, whatever its author has called the file.
    hand_in(desk, {"bot.py": f"{BOT}# 3"}, True, "bo", "downloads/al")
    desk.run("add", "downloads/al")
    assert {name: source_of(desk, name)[-1] for name in bots(desk)} == {"al": "3", "bo": "1"}


@pytest.mark.parametrize("name", ["al", "Al Wu_31_assignsubmission_file_"])
@pytest.mark.parametrize("packed", [False, True])
def test_an_earlier_download_comes_back_only_by_force(desk, packed, name):
    def playing():
        return source_of(desk, next(iter(bots(desk))))[-1]

    desk.config([])
    for folder in "123":
        files = {"bot.py": f"{BOT}# {folder}"}
        hand_in(desk, {"p.zip": zipped(files)} if packed else files, False, name, folder)
        desk.run("add", folder)
    # The same files, downloaded again into another folder.
    hand_in(desk, {"bot.py": f"{BOT}# 1"}, False, name, "again")
    for folder in ("1", "2", "again"):
        assert "--force puts it back" in desk.run("add", folder).stderr and playing() == "3"
    assert "1 updated" in desk.run("add", "--force", "1").stderr and playing() == "1"
    assert "--force" not in desk.run("add", "1").stderr
    assert "--force" in desk.run("add", "3").stderr and playing() == "1"


def test_a_later_attempt_may_go_back_to_earlier_files_and_force_takes_an_earlier_one(desk):
    desk.config([])
    for attempt, text in [(1000, BOT), (2000, NEW), (3000, BOT)]:
        hand_in(desk, {"bot.py": text}, True, f"al_101_{attempt}_p", attempt)
        desk.run("add", attempt)
        assert source_of(desk, "al") == text
    desk.run("add", "--force", 2000)
    assert source_of(desk, "al") == NEW


@pytest.mark.parametrize("path", ["in/{}", "in/{}/cobra.zip"])
def test_newcomers_beside_a_known_folder_do_not_replace_each_other(desk, path):
    deliver(desk, {"ann/bot.py": BOT})
    desk.run("init", "--from", "in")
    for name, source in [("ed", BOT), ("fi", NEW)]:
        deliver(desk, {f"{name}/cobra.zip": zipped({"bot.py": source})})
        assert "1 entered, 0 updated" in desk.run("add", path.format(name)).stderr
    assert {name: source_of(desk, name) for name in bots(desk)} == {
        "ann": BOT,
        "ed": BOT,
        "fi": NEW,
    }
    deliver(desk, {"late/gus/bot.py": BOT})
    assert "entered gus" in desk.run("add", "in/late/gus").stderr


def test_an_upload_that_is_passed_over_is_not_counted_as_unchanged(desk):
    deliver(desk, {"al_101_1000_bot.py": BOT})
    desk.run("init", "--from", "in")
    version = desk.json("match", "al")[0]["version"]
    edit(desk, 'dir = "unpacked/al"\ncommand = "python3 bot.py"', f'from = "al@{version}"')
    assert desk.run("add", "in").stderr.endswith("0 not understood, 1 unchanged\n")
    deliver(desk, {"al_101_2000_bot.py": NEW}, "late")
    said = desk.run("add", "late").stderr
    assert "fixes its version" in said and said.endswith("0 not understood, 1 left out\n")


def test_canvas_says_who_is_late_and_other_keys_stay(desk):
    deliver(desk, {"al_LATE_101_1000_bot.py": BOT, "late_102_1001_bot.py": BOT})
    desk.run("init", "--from", "in")
    assert [bot.get("late") for bot in bots(desk).values()] == [True, None]
    edit(desk, 'name = "al"', 'name = "al"\nreference = true')
    # An extension changes only the name.
    deliver(desk, {"al_101_1000_bot.py": BOT, "late_LATE_102_2001_bot.py": NEW}, "second")
    desk.run("add", "second")
    assert [bot.get("late") for bot in bots(desk).values()] == [None, True]
    deliver(desk, {"al_101_3000_bot.py": NEW}, "third")
    desk.run("add", "third")
    assert bots(desk)["al"]["reference"] and source_of(desk, "al") == NEW


def test_name_says_whose_an_upload_is(desk):
    deliver(desk, {"al_101_1000_bot.py": BOT})
    desk.run("init", "--from", "in")
    for name in ("al", "Bo B", "cy"):
        desk.write("hook/a/x.py", f"{BOT}# {name}")
        desk.write("hook/b/notes.txt", "")
        desk.run("add", "--name", name, "hook")
    assert [source_of(desk, name, "a/x.py").split("# ")[1] for name in bots(desk)] == list(
        bots(desk)
    )
    assert list(bots(desk)) == ["al", "Bo B", "cy"]
    # Later uploads still find their bots without it.
    deliver(desk, {"al_101_2000_bot.py": NEW, "cy.py": NEW}, "late")
    assert "0 entered, 2 updated" in desk.run("add", "late").stderr

    before = bots(desk)
    assert "this call has 2" in desk.refusal("add", "--name", "al", "late")
    assert 'did you mean "al"' in desk.refusal("add", "--name", "AL", "hook")
    assert "--name" in desk.refusal("add", "--name", "a@b", "hook") and bots(desk) == before


def test_what_is_passed_over_is_named(desk):
    receipt = "Snake_al_attempt_2030-01-06-09-00-00.txt"
    files = {".ann.zip": zipped({"bot.py": BOT}), receipt: "", receipt[:-4] + "_bot.py": BOT}
    files |= {"bo_101_1000_bot.py": BOT, "bo_101_1001_pictures.zip": zipped({"a.png": ""})}
    deliver(desk, files | {"cy/run.sh": "python3 b.py\r\n", "cy/b.py": BOT})
    (desk.folder / "in/cy/weights").symlink_to("b.py")
    said = desk.run("init", "--from", "in").stderr
    for name in (".ann.zip", receipt, "pictures.zip", "weights"):
        assert any(name in line and "left out" in line for line in said.splitlines()), name
