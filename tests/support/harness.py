"""Runs the real program in a folder of its own, as a user would."""

import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SNAKELADDER_BUILD", ROOT / "build")).resolve()
SANITIZED = "SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
PYTHON = "/usr/bin/python3"
NOBODY = 65534
TIMEOUT = 300 if SANITIZED else 100

# All but cpu_ms, which no two runs share.
STABLE = """match_id, group_id, round, seed, seat, bot, version, place, length, peak_length, apples,
    kills, ferret_visits, sprints, crossings, death, died_at, ticks"""

PYTHON_BOT = """\
import os, sys, time
def boards(handshake="ascii"):
    print(handshake, flush=True)
    return (None for line in sys.stdin if line == "\\n")
def move(text="."):
    print(text, end="", flush=True)
"""


def toml_value(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items()) + "}"
    return json.dumps(str(value) if isinstance(value, Path) else value, ensure_ascii=False)


def toml_keys(keys):
    return "".join(f"{key} = {toml_value(value)}\n" for key, value in keys.items())


def builtins(*names):
    return [{"name": name, "builtin": name.rstrip("0123456789")} for name in names]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def processes_with(marker):
    """The living processes that have this word on their command line."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if marker.encode() in (folder / "cmdline").read_bytes():
                found.append(int(folder.name))
    return found


def descendants(pid):
    """It, and all the processes under it."""
    found = [pid]
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for child in children.read_text().split():
                found += descendants(int(child))
    return found


class Desk:
    def __init__(self, folder):
        self.folder = folder
        self.program = BUILD / "snakeladder"
        self.prefix = []
        self.environment = dict(os.environ)
        self.user = None
        self.started = []
        # Unless this is set, an experiment without a config plays on seed 1.
        self.draws_seeds = False

    def become_ordinary_user(self):
        """For root: from now on the program runs as nobody, from a copy that nobody can reach."""
        self.user = NOBODY
        self.program = Path(shutil.copy(self.program, self.folder))
        self.environment |= {
            "HOME": str(self.folder / "home"),
            "PATH": "/usr/local/bin:/usr/bin:/bin",
        }

    def withhold(self, layers):
        if layers:
            self.prefix = [shutil.copy(BUILD / "withhold", self.folder), layers]

    def pretend(self, kernel):
        """Makes the program see an older kernel: see old_kernel.c."""
        self.environment |= {
            "LD_PRELOAD": shutil.copy(BUILD / "libold_kernel.so", self.folder),
            "OLD_KERNEL": kernel,
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }

    def write(self, name, text, mode=0o644):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        path.chmod(mode)
        return path

    def python_bot(self, name, code, **keys):
        self.write(f"bots/{name}/bot.py", PYTHON_BOT + textwrap.dedent(code))
        return {"name": name, "dir": f"bots/{name}", "command": f"{PYTHON} -S bot.py", **keys}

    def timed_bot(self, name, *arguments):
        if not (self.folder / "timed").exists():
            shutil.copy(BUILD / "timed", self.folder)
        return {"name": name, "command": ["./timed", *map(str, arguments)]}

    def config(
        self,
        bots,
        board=None,
        limits=None,
        file="tournament.toml",
        scenarios=(),
        machines=(),
        **top,
    ):
        """The seed is 1, so that no test is random. With seed=None the config gives none."""
        top = {key: value for key, value in ({"seed": 1} | top).items() if value is not None}
        text = (
            toml_keys(top) + f"[board]\n{toml_keys(board or {})}[limits]\n{toml_keys(limits or {})}"
        )
        text += "".join(f"[[scenario]]\n{toml_keys(scenario)}" for scenario in scenarios)
        text += "".join(f"[[machine]]\n{toml_keys(machine)}" for machine in machines)
        return self.write(file, text + "".join(f"[[bot]]\n{toml_keys(bot)}" for bot in bots))

    def fix_seed(self, folder="."):
        """Puts seed 1 in a folder's store, for the configs there that give none."""
        self.write(f"{folder}/.snakeladder/seed", "1\n", 0o600)

    def start(self, *words, **options):
        is_experiment = words[:1] in [("sprt",), ("sweep",), ("tune",)]
        if is_experiment and not self.draws_seeds and not list(self.folder.glob("*.toml")):
            self.fix_seed()
        if self.user is not None:
            # A call that is still running may remove a file that chown has just listed.
            is_busy = any(process.poll() is None for process in self.started)
            owner = f"{self.user}:{self.user}"
            subprocess.run(["chown", "-fhR", owner, self.folder], check=not is_busy)
            options |= {"user": self.user, "group": self.user, "extra_groups": []}
        defaults = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "cwd": self.folder,
        }
        process = subprocess.Popen(
            [*self.prefix, self.program, *map(str, words)],
            env=self.environment,
            text=True,
            **defaults | options,
        )
        self.started.append(process)
        return process

    def run(self, *words, status=0, stdin=None, **options):
        process = self.start(*words, **options)
        out, err = process.communicate(stdin, timeout=TIMEOUT)
        assert status is None or process.returncode == status, out + err
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def serve(self, *words):
        """Starts a server on a free port, and returns its address."""
        self.server = self.start("serve", *words, "--port", 0)
        return self.server.stdout.readline().strip()

    def json(self, *words, **options):
        def refuse(constant):
            raise AssertionError(constant)

        return json.loads(
            self.run(*words, "--format", "json", **options).stdout, parse_constant=refuse
        )

    def refusal(self, *words, **options):
        return self.run(*words, status=2, **options).stderr

    def query(self, sql, *values, db="tournament.db"):
        address = (self.folder / db).as_uri() + "?mode=rw"
        with contextlib.closing(
            sqlite3.connect(address, uri=True, timeout=30)
        ) as connection, connection:
            return connection.execute(sql, values).fetchall()

    def count(self, where="1", db="tournament.db"):
        """Stored matches; 0 while there is no database yet."""
        sql = f"SELECT count(DISTINCT match_id) FROM results WHERE {where}"
        try:
            return self.query(sql, db=db)[0][0]
        except sqlite3.OperationalError as error:
            assert "unable to open" in str(error) or "no such table: results" in str(error)
            return 0

    def wait_for_matches(self, where="1"):
        wait_until(lambda: self.count(where))

    def contents(self, db="tournament.db"):
        return (
            self.query(f"SELECT {STABLE} FROM results ORDER BY match_id, seat", db=db),
            self.query("SELECT x, y, visits FROM ferret_cells ORDER BY x, y", db=db),
            self.query("SELECT * FROM replays ORDER BY match_id", db=db),
        )

    def forfeits(self, bot, db="tournament.db"):
        """Each as its detail and its stderr, the last first."""
        sql = """SELECT d.text, e.text FROM forfeit_evidence JOIN results USING (match_id, seat)
            JOIN texts d ON d.id = detail JOIN texts e ON e.id = errors
            WHERE bot = ? ORDER BY match_id DESC"""
        return self.query(sql, bot, db=db)

    def end_processes(self):
        for process in self.started:
            if process.poll() is None:
                process.kill()
                process.communicate()
