"""pip installs what the backend packs. scripts/check_fresh_install.sh also lets it compile."""

import shutil
import subprocess

from harness import PYTHON, ROOT, TIMEOUT
from python_module import FOLDER

# Compiling takes minutes, so this only configures, and hands over the package that is built already.
CMAKE = """#!/bin/sh
if [ "$1" = --build ]; then
  mkdir -p "$2/python/snakeladder"
  find "{folder}/snakeladder" -maxdepth 1 -type f -exec cp -t "$2/python/snakeladder" {{}} +
else
  exec "{cmake}" "$@"
fi
"""


def test_pip_installs_the_module_without_a_download(desk):
    def run(*words):
        variables = {"PATH": f"{desk.folder}/tools:/usr/bin:/bin", "PYTHONDONTWRITEBYTECODE": "1"}
        ended = subprocess.run(
            words, cwd=desk.folder, env=variables, capture_output=True, text=True, timeout=TIMEOUT
        )
        assert ended.returncode == 0, ended.stdout + ended.stderr
        return ended.stdout

    desk.write("tools/cmake", CMAKE.format(folder=FOLDER, cmake=shutil.which("cmake")), 0o755)
    run(PYTHON, "-m", "venv", "--system-site-packages", "venv")
    run("venv/bin/pip", "install", "--no-index", "--no-cache-dir", ROOT)

    code = "import snakeladder as sl; print(sl.__file__, sl.__version__, sl.Game().view().shape)"
    file, version, shape = run("venv/bin/python", "-c", code).split(maxsplit=2)
    assert file.startswith(f"{desk.folder}/venv/") and shape == "(11, 11)\n"
    assert version in desk.run("--version").stdout
    shown = run("venv/bin/pip", "show", "--files", "snakeladder")
    assert f"Version: {version}" in shown and "Requires: numpy\n" in shown
    assert "_native.pyi" in shown
