"""Workers on this machine, each behind a pipe, with a cache in the desk's folder."""

import contextlib
import os
import shlex
import signal

from harness import descendants, toml_keys, wait_until


def add_machines(desk, *machines, file="tournament.toml"):
    with open(desk.folder / file, "a") as config:
        config.writelines(f"[[machine]]\n{toml_keys(machine)}" for machine in machines)


def worker(desk, name, slots=1, before="", prefix="", **keys):
    """A machine whose worker notes its id in NAME.pid. A shell first runs the commands `before`."""
    program = shlex.quote(str(desk.program))
    script = f"""{before}
        echo $$ >{name}.pid
        exec {prefix} {program} worker -j {slots} --cache {desk.folder}/caches/{name}"""
    return {"name": name, "command": ["sh", "-c", script], **keys}


def pid_of_worker(desk, name):
    file = desk.folder / f"{name}.pid"
    return int(wait_until(lambda: file.exists() and file.read_text().strip()))


def signal_all(pids, number=signal.SIGKILL):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def signal_worker(desk, name, number):
    """Signals the worker and its bots, as Slurm does."""
    signal_all(descendants(pid_of_worker(desk, name)), number)


def is_alive(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def matches_by_machine(desk, db="tournament.db"):
    return dict(desk.query("SELECT machine, matches FROM machines", db=db))
