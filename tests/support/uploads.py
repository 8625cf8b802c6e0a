"""Makes uploads, and reads back what was entered."""

import io
import tarfile
import tomllib
import zipfile
from languages import MOVES

BOT = f"print({MOVES})\n"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            # With a fixed date, so that the same files give the same archive.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o600 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def tarred(files, mode="w:gz", **links):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, target in links.items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(entry)
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def deliver(desk, files, folder="in"):
    for name, content in files.items():
        desk.write(f"{folder}/{name}", content if isinstance(content, bytes) else content.encode())


def bots(desk):
    config = tomllib.loads((desk.folder / "tournament.toml").read_text())
    return {bot.get("name") or bot["NAME"]: bot for bot in config["bot"]}


def source_of(desk, name, file="bot.py"):
    return (desk.folder / bots(desk)[name]["dir"] / file).read_text()
