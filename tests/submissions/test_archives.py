"""Archives that are damaged, too large, or made by Windows."""

import gzip
import io
import os
import random
import resource
import struct
import subprocess
import zipfile
import zlib

import pytest
from languages import plays
from uploads import BOT, bots, deliver, source_of, tarred, zipped

FILES = {"bot.py": BOT, "data.txt": random.Random(1).randbytes(60).hex()}


def made_by_cmake(desk, *options):
    deliver(desk, FILES, "loose")
    command = ["cmake", "-E", "tar", "cf", "../made", *options, *FILES]
    subprocess.run(command, cwd=desk.folder / "loose", check=True)
    return (desk.folder / "made").read_bytes()


def stored_rar_4():
    def block(kind, flags, fields=b""):
        head = struct.pack("<BHH", kind, flags, 7 + len(fields)) + fields
        return struct.pack("<H", zlib.crc32(head) & 0xFFFF) + head

    rar = b"Rar!\x1a\x07\0" + block(0x73, 0, bytes(6))
    for name, text in FILES.items():
        data = text.encode()
        facts = (len(data), len(data), 3, zlib.crc32(data), 0, 20, 0x30, len(name), 0o100644)
        rar += block(0x74, 0x8000, struct.pack("<IIBIIBBHI", *facts) + name.encode()) + data
    return rar + block(0x7B, 0x4000)


def stored_rar_5():
    """Every number in it is below 128, and so takes one byte."""

    def block(*fields):
        head = bytes([len(fields), *fields])
        return struct.pack("<I", zlib.crc32(head)) + head

    rar = b"Rar!\x1a\x07\x01\0" + block(1, 0, 0)
    for name, text in FILES.items():
        data = text.encode()
        facts = (4, len(data), 0x20, *struct.pack("<I", zlib.crc32(data)), 0, 0, len(name))
        rar += block(2, 2, len(data), *facts, *name.encode()) + data
    return rar + block(5, 4, 0)


PACKERS = {
    "zip": lambda desk: zipped(FILES),
    "tar.gz": lambda desk: tarred(FILES),
    "tar.bz2": lambda desk: tarred(FILES, "w:bz2"),
    "tar.xz": lambda desk: tarred(FILES, "w:xz"),
    "7z": lambda desk: made_by_cmake(desk, "--format=7zip"),
    "old rar": lambda desk: stored_rar_4(),
    "new rar": lambda desk: stored_rar_5(),
}


def changed(data, at):
    return data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]


def entered(desk, archives, ending):
    """Gives the files of each archive that is entered, and the reason for each that is not."""
    deliver(desk, {f"{name}.{ending}": data for name, data in archives.items()})
    desk.run("init", "--from", "in")
    return {
        name: bot.get("not_understood")
        or {file.name: file.read_text() for file in (desk.folder / bot["dir"]).iterdir()}
        for name, bot in bots(desk).items()
    }


@pytest.mark.parametrize("kind", PACKERS)
def test_a_damaged_archive_is_called_so_unless_all_its_files_are_right(desk, kind):
    whole = PACKERS[kind](desk)
    archives = {f"changed{at}": changed(whole, at) for at in range(0, len(whole), 3)}
    archives |= {f"cut{at}": whole[:at] for at in range(len(whole) - 1, 0, -7)}
    results = entered(desk, archives | {"whole": whole}, kind.split()[-1])
    assert results.pop("whole") == FILES
    for name, result in results.items():
        if result != FILES or name.startswith("cut"):
            # One bit of a zip's header says that it has a password.
            assert "is damaged" in result or "password" in result, (name, result)


def test_damage_that_libarchive_passes_is_found(desk):
    tar = tarred(FILES, "w")
    archives = {
        "bad-header": tar.replace(b"data.txt", b"data,txt"),
        "cut-between-files": tar[:1024],
        "hole": tar[:1024] + bytes(512) + tar[1536:],
        "never-begun": bytes(4096),
        "bad-checksum": gzip.compress(tar, 0).replace(b"ascii", b"ASCII"),
    }
    for name, result in entered(desk, archives, "tar").items():
        assert "is damaged" in result, name
    assert not (desk.folder / "unpacked").exists()


def test_a_zip_behind_other_bytes_is_not_damaged(desk):
    assert entered(desk, {"al": b"#!/bin/sh\n" + zipped(FILES)}, "zip") == {"al": FILES}


@pytest.mark.parametrize("before", [b"", b"#!/bin/sh\n"])
def test_a_zip64_with_a_damaged_name_is_found_and_a_sound_one_is_entered(desk, before):
    plain = zipped(FILES)
    size, offset = struct.unpack("<II", plain[-10:-2])
    record = struct.pack("<4sQHHIIQQQQ", b"PK\6\6", 44, 45, 45, 0, 0, 2, 2, size, offset)
    locator = struct.pack("<4sIQI", b"PK\6\7", 0, len(before) + offset + size, 1)
    sound = before + plain[:-22] + record + locator + plain[-22:-6] + b"\xff" * 4 + plain[-2:]
    deliver(desk, {"al.zip": sound, "bo.zip": sound.replace(b"data.txt", b"dXta.txt", 1)})
    desk.run("init", "--from", "in")
    assert source_of(desk, "al", "data.txt") == FILES["data.txt"]
    assert "damaged" in bots(desk)["bo"]["not_understood"]


def test_a_method_that_cannot_be_read_is_damage_only_if_the_zip_contradicts_it(desk):
    """No release of libarchive reads method 6, while a later one may read Deflate64."""
    damaged = bytearray(zipped({"bot.py": BOT}))
    damaged[8] = 6
    sound = damaged.copy()
    sound[sound.index(b"PK\1\2") + 10] = 6
    results = entered(desk, {"al": bytes(sound), "bo": bytes(damaged)}, "zip")
    assert "make an ordinary zip" in results["al"] and "imploded" in results["al"]
    assert "damaged" not in results["al"] and "is damaged" in results["bo"]


def test_an_archive_of_a_sparse_file_is_not_damaged(desk):
    desk.write("loose/bot.py", BOT)
    with open(desk.write("loose/table", "start"), "ab") as table:
        table.truncate(1 << 20)
    subprocess.run(["tar", "-cSf", "../al.tar", "."], cwd=desk.folder / "loose", check=True)
    desk.config([])
    desk.run("add", "al.tar")
    assert source_of(desk, "al", "table") == "start".ljust(1 << 20, "\0")


def test_names_from_windows_explorer_are_decoded(desk):
    def explorers(name):
        raw = name.encode("cp437")
        return zipped({"~" * len(raw): BOT}).replace(b"~" * len(raw), raw)

    deliver(desk, {"ann.zip": explorers("Übung 3/bot.py"), "bob.zip": explorers("víbora.py")})
    desk.run("init", "--from", "in")
    assert bots(desk)["ann"]["dir"] == "unpacked/ann/Übung 3"
    assert "víbora.py" in bots(desk)["bob"]["command"] and plays(desk, "bob")


def allow_only_small_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (16 << 20, 16 << 20))


def test_an_oversized_upload_is_refused_before_it_is_written(desk):
    def with_weights(files, folder):
        packed = io.BytesIO(zipped(files))
        with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open(f"{folder}weights.bin", "w") as weights:
                for _ in range(513):
                    weights.write(bytes(1 << 20))
        return packed.getvalue()

    desk.config([])
    desk.write("al.zip", with_weights({"bot.py": BOT}, ""))
    desk.write("all.zip", with_weights({"bo/bot.py": BOT, "cy/bot.py": BOT}, "cy/"))
    desk.run("add", "al.zip", "all.zip", preexec_fn=allow_only_small_files)
    reasons = {name: bot.get("not_understood") for name, bot in bots(desk).items()}
    too_large = "its files take over 512 MiB"
    assert reasons == {"al": too_large, "bo": None, "cy": too_large} and plays(desk, "bo")


def test_a_folder_that_would_play_in_place_has_the_same_limits(desk):
    deliver(desk, {f"{name}/bot.py": BOT for name in ["al", "bo", "cy", "di", "ed"]})
    for file in ["al/.cache/weights", "bo/.git/pack"]:
        os.truncate(desk.write(f"in/{file}", ""), 513 << 20)
    desk.write("in/cy/" + "deep/" * 40 + "file", "")
    desk.write("in/di/" + "deep/" * 39 + "file", "")
    for number in range(20_000):
        (desk.folder / f"in/ed/{number}.txt").touch()
    desk.run("init", "--from", "in", preexec_fn=allow_only_small_files)
    assert {name: bot.get("not_understood") for name, bot in bots(desk).items()} == {
        "al": "its files take over 512 MiB",
        "bo": None,
        "cy": "it has folders over 40 deep",
        "di": None,
        "ed": "it has over 20,000 files",
    }
    (desk.folder / "in/al/.cache/weights").unlink()
    desk.run("add", "in/al")
    assert plays(desk, "al")


@pytest.mark.parametrize("wrapper", ["", "class/"])
def test_an_upload_that_states_more_than_a_whole_download_spoils_only_itself(desk, wrapper):
    packed = io.BytesIO(zipped({f"{wrapper}{name}/bot.py": BOT for name in ("bo", "cy")}))
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
        with archive.open(f"{wrapper}cy/weights.bin", "w", force_zip64=True):
            pass
        # Only its two headers claim so much.
        weights = archive.filelist[-1]
        weights.file_size = 17 << 30
        packed.seek(weights.header_offset)
        packed.write(weights.FileHeader(zip64=True))
    desk.write("all.zip", packed.getvalue())
    desk.run("init", "--from", "all.zip", preexec_fn=allow_only_small_files)
    assert bots(desk)["cy"]["not_understood"] == "its files take over 512 MiB" and plays(desk, "bo")


def test_the_files_of_an_upload_that_has_too_many_are_not_made(desk):
    # Making the last file would fail, and the whole archive would be refused.
    names = [f"cy/{number}" for number in range(20_001)] + ["cy/0/beneath-a-file"]
    desk.write("all.zip", zipped({"bo/bot.py": BOT} | dict.fromkeys(names, "")))
    desk.run("init", "--from", "all.zip")
    assert "over 20,000 files" in bots(desk)["cy"]["not_understood"] and plays(desk, "bo")
