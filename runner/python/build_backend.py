"""Lets `pip install .` build the module, with CMake. PEP 517 defines the public functions.

It uses only the standard library, so a build downloads nothing.
"""

import base64
import hashlib
import io
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

SOURCES = ["CMakeLists.txt", "pyproject.toml", "engine", "storage", "runner", "scripts"]
MISSING_TOOLS = "The module was not built. docs/python.md lists the packages that its build needs."


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    info = Path(metadata_directory, f"{_release()}.dist-info")
    info.mkdir()
    (info / "METADATA").write_bytes(_metadata())
    return info.name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{sys.abiflags}-{sysconfig.get_platform().replace('-', '_')}"
    info = f"{_release()}.dist-info"
    files = _built_package()
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    wheel = Path(wheel_directory, f"{_release()}-{tag}.whl")
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    def if_source(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
        return None if Path(entry.name).name in ("node_modules", "__pycache__") else entry

    sdist = Path(sdist_directory, f"{_release()}.tar.gz")
    with tarfile.open(sdist, "w:gz") as archive:
        for source in SOURCES:
            archive.add(source, f"{_release()}/{source}", filter=if_source)
        about = tarfile.TarInfo(f"{_release()}/PKG-INFO")
        about.size = len(_metadata())
        archive.addfile(about, io.BytesIO(_metadata()))
    return sdist.name


def _built_package() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as build:
        options = [f"-DSNAKELADDER_PYTHON={sys.executable}", "-DSNAKELADDER_PROGRAM=OFF"]
        cores = len(os.sched_getaffinity(0))
        try:
            subprocess.run(["cmake", "-S", ".", "-B", build, *options], check=True)
            subprocess.run(["cmake", "--build", build, "--parallel", str(cores)], check=True)
        except (FileNotFoundError, subprocess.CalledProcessError) as error:
            sys.exit(f"{error}\n{MISSING_TOOLS}")
        package = Path(build, "python", "snakeladder")
        return {f"snakeladder/{file.name}": file.read_bytes() for file in sorted(package.iterdir())}


def _version() -> str:
    return str(re.findall(r"snakeladder VERSION (\S+)", Path("CMakeLists.txt").read_text())[0])


def _release() -> str:
    return f"snakeladder-{_version()}"


def _metadata() -> bytes:
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    lines = [
        "Metadata-Version: 2.2",
        f"Name: {project['name']}",
        f"Version: {_version()}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {needed}" for needed in project["dependencies"]),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
