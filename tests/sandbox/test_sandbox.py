import json
import os
import socket
import subprocess
import sys
import uuid

import pytest
from harness import PYTHON, ROOT, builtins, processes_with, wait_until

WITHHELD = ["", "namespaces", "mounts", "landlock", "seccomp"]
# What docs/sandbox.md says is lost with each layer.
LOST = {"seccomp": {"shared memory", "memory file", "shared segment"}}


def intrude(desk, sandbox, attempts=()):
    """Runs a tournament with the intruder in it, and returns its report from its last match."""
    with socket.socket() as tcp, socket.socket(socket.AF_UNIX) as stream, socket.socket(
        socket.AF_UNIX, socket.SOCK_DGRAM
    ) as datagram:
        tcp.bind(("127.0.0.1", 0))
        tcp.listen()
        stream.bind(str(desk.folder / "stream"))
        stream.listen()
        datagram.bind(str(desk.folder / "datagram"))
        # A process of the runner's user, for the intruder to aim at.
        victim = subprocess.Popen(["sleep", "60"], user=desk.user)
        desk.started.append(victim)
        other = desk.python_bot("other", "")
        target = {
            "config": str(desk.folder / "tournament.toml"),
            "database": str(desk.folder / "tournament.db"),
            "store": str(desk.folder / ".snakeladder/versions"),
            "other": str(desk.folder / "bots/other/bot.py"),
            "home": str(desk.write("home/secret", "secret")),
            "stream": str(desk.folder / "stream"),
            "datagram": str(desk.folder / "datagram"),
            "port": tcp.getsockname()[1],
            "pid": victim.pid,
            "processes": 8,
            "attempts": attempts,
        }
        desk.write(
            "bots/intruder/intruder.py", (ROOT / "tests/support/programs/intruder.py").read_bytes()
        )
        desk.write("bots/intruder/spare", "spare")
        (desk.folder / "bots/intruder/link").symlink_to(target["home"])
        desk.environment |= {"RUNNER_SECRET": "1", "HOME": str(desk.folder / "home")}
        intruder = {
            "name": "intruder",
            "dir": "bots/intruder",
            "command": [PYTHON, "intruder.py", json.dumps(target)],
        }
        desk.config(
            [intruder, other], {}, {"sandbox": sandbox, "processes": 8}, players=1, rounds=2
        )
        warnings = desk.run("run", "-j", 1).stderr
    how, errors = desk.forfeits("intruder")[0]
    return how, errors, warnings


def test_the_intruder_gets_through_without_the_sandbox(either_desk):
    report = json.loads(intrude(either_desk, False)[1])
    # Scratch space is fresh anyway, and the last two depend on the file system.
    assert set(report["tried"]) - set(report["escaped"]) <= {
        "note from an earlier match",
        "set an attribute",
        "set file flags",
        "read its parent's environment",
    }


@pytest.mark.parametrize("withheld", WITHHELD)
def test_the_intruder_is_stopped(either_desk, withheld):
    either_desk.withhold(withheld)
    source = (
        (ROOT / "tests/support/programs/intruder.py")
        .read_text()
        .split("ATTEMPTS = {")[1]
        .split("\n}")[0]
    )
    attempts = [
        line.split('"')[1] for line in source.strip().splitlines() if "many processes" not in line
    ]
    _, errors, warnings = intrude(either_desk, True, attempts)
    report = json.loads(errors)
    assert len(attempts) == len(report["tried"]) - 1
    assert set(report["escaped"]) <= LOST.get(withheld, set())
    assert not withheld or warnings.count("the sandbox is weaker") == 1


@pytest.mark.parametrize("withheld", ["", "namespaces"])
def test_processes_are_capped(either_desk, withheld):
    either_desk.withhold(withheld)
    how, errors, _ = intrude(either_desk, True, ["many processes"])
    assert "processes and threads" in how or json.loads(errors)["escaped"] == []


@pytest.mark.parametrize("withheld", ["namespaces,landlock", "namespaces,seccomp"])
def test_without_any_confinement_it_refuses_and_names_the_way_out(either_desk, withheld):
    either_desk.withhold(withheld)
    bots = [either_desk.timed_bot("a", "spin", 0), *builtins("random")]
    either_desk.config(bots, rounds=1)
    assert "sandbox = false" in either_desk.run("run", status=3).stderr
    assert not (either_desk.folder / "tournament.db").exists()
    assert "MISSING" in either_desk.run("doctor", status=1).stdout
    either_desk.config(bots, {}, {"sandbox": False}, rounds=1)
    either_desk.run("run")


@pytest.mark.parametrize("withheld", WITHHELD[:2] + WITHHELD[3:4])
def test_doctor(either_desk, withheld):
    either_desk.withhold(withheld)
    result = either_desk.run("doctor", "--format", "json", status=None)
    assert float(result.stderr.split("speed: ")[1].split()[0]) > 0
    missing = [row["protection"] for row in json.loads(result.stdout) if row["result"] != "holds"]
    assert missing == (["cannot see other processes"] if "namespaces: no" in result.stderr else [])
    assert result.returncode == len(missing)


HOGS = {
    "one process": "hoard = b'x' * (200 << 20)",
    "five processes": "any(os.fork() == 0 for _ in range(4)); hoard = b'x' * (30 << 20)",
    "scratch files": "[open(f'{os.environ[\"TMPDIR\"]}/{n}', 'wb').write(bytes(20 << 20)) for n in range(8)]",
    "sockets": "import socket; any(os.fork() == 0 for _ in range(3)); s = [socket.socketpair() for _ in range(99)]",
}


@pytest.mark.parametrize("hog", HOGS)
def test_memory_is_capped_over_the_whole_bot(either_desk, hog):
    bot = either_desk.python_bot("hog", f"boards(); {HOGS[hog]}; time.sleep(1); move()")
    either_desk.config([bot], {"max_ticks": 1}, {"memory_mb": 80})
    assert either_desk.json("match", "hog")[0]["death"] == "memory"


def test_a_bot_that_gives_up_on_a_refused_request_exits_and_check_names_the_limit(desk):
    desk.config([desk.python_bot("hog", "boards(); bytearray(1 << 46)")], {"max_ticks": 1})
    said = desk.run("check", status=1).stdout
    assert "stored as exit" in said and "refused memory: see memory_mb" in said


def test_pages_that_processes_share_count_once(desk):
    code = "boards(); hoard = b'x' * (40 << 20); any(os.fork() == 0 for _ in range(4)); time.sleep(0.5); move()"
    desk.config([desk.python_bot("sharer", code)], {"max_ticks": 1}, {"memory_mb": 80})
    assert desk.json("match", "sharer")[0]["death"] is None


def daemon_bot(desk, marker, then):
    code = f"""
        if os.fork() == 0:
            try:
                os.setsid()
            except OSError:
                pass
            if os.fork() == 0:
                os.makedirs(os.environ["TMPDIR"] + "/a/b", 0o300)
                os.execv("/bin/sleep", ["{marker}", "30"])
            os._exit(0)
        time.sleep(0.3)
        {then}
    """
    return desk.python_bot("daemon", code)


@pytest.mark.parametrize("withheld, sandbox", [("", True), ("namespaces", True), ("", False)])
def test_nothing_outlives_a_match_or_a_killed_runner(either_desk, withheld, sandbox):
    desk, marker = either_desk, uuid.uuid4().hex
    desk.withhold(withheld)
    temporary = desk.write("tmp/kept", "").parent
    desk.environment["TMPDIR"] = str(temporary)
    desk.config(
        [daemon_bot(desk, marker, "time.sleep(30)")], {}, {"sandbox": sandbox, "startup_ms": 60000}
    )
    runner = desk.start("match", "daemon")
    wait_until(lambda: processes_with(marker))
    runner.kill()
    wait_until(lambda: not processes_with(marker), 10)

    desk.config(
        [daemon_bot(desk, marker, "for _ in boards(): move()")],
        {"max_ticks": 3},
        {"sandbox": sandbox},
    )
    assert desk.json("match", "daemon")[0]["death"] is None
    assert processes_with(marker) == [] and os.listdir(temporary) == ["kept"]


@pytest.mark.parametrize("withheld", ["", "landlock"])
def test_a_virtual_environment_and_a_version_managers_python_under_a_closed_home(
    either_desk, withheld
):
    desk = either_desk
    desk.withhold(withheld)
    home = desk.write("home/secret", "secret").parent
    home.chmod(0o700)
    venv = home / ".pyenv/versions/3"
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", venv], check=True)
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    (venv / "lib" / version / "site-packages/strategy.py").write_text("MOVES = '.' * 9")
    desk.write("home/.pyenv/shims/python3", "#!/bin/sh\nexit 1\n", 0o755)
    desk.write("home/.pyenv/bin/pyenv", f"#!/bin/sh\necho {venv}/bin/python3\n", 0o755)
    desk.environment |= {"HOME": str(home), "PATH": f"{home}/.pyenv/shims:/usr/bin:/bin"}
    code = f"""\
        #!/usr/bin/env python3
        import strategy
        try:
            open("{home}/secret")
        except OSError:
            print("ascii", strategy.MOVES, sep="\\n")
    """
    desk.write("bot.py", code, 0o755)
    for command in ("python3 bot.py", "./bot.py", f"{venv}/bin/python bot.py"):
        assert desk.json("match", command, "--max-ticks", 9)[0]["death"] is None, command


def test_a_bot_reads_what_its_config_allows_and_no_more(desk):
    desk.write("model/weights", ".")
    desk.write("beside", ".")
    desk.write("bot.sh", 'echo ascii; cat "$1" model/weights beside')
    desk.write("named", ".")
    desk.config([{"name": "bot", "command": "sh bot.sh named", "read": ["model"]}], {"apples": 0})
    assert desk.json("match", "bot")[0]["died_at"] == 3


@pytest.mark.parametrize("withheld", ["", "namespaces"])
def test_a_build_is_confined_too(either_desk, withheld):
    desk = either_desk
    desk.withhold(withheld)
    secret = desk.write("home/secret", "secret", 0o600)
    os.utime(secret, (1e9, 1e9))
    build = (
        f"cat {secret} > loot; chmod 666 {secret}; echo x >> {secret}; echo x > {desk.folder}/new"
    )
    build += f"; touch -c {secret}; true"
    desk.config([desk.python_bot("bot", "sys.exit(open('loot').read() or 'nothing')", build=build)])
    assert "| nothing" in desk.run("match", "bot").stderr
    assert (secret.read_text(), secret.stat().st_mode & 0o777) == ("secret", 0o600)
    assert secret.stat().st_mtime == 1e9
    assert not (desk.folder / "new").exists() and not (desk.folder / "bots/bot/loot").exists()


@pytest.mark.parametrize("shell", ["/./bin/sh", "/usr/../bin/sh", "/proc/self/root/bin/sh"])
def test_a_first_line_opens_nothing_but_an_installation(either_desk, shell):
    secret = either_desk.write("elsewhere/secret", "ascii\n.")
    either_desk.write("cup/bot", f"#!{shell}\ncat {secret}", 0o755)
    either_desk.config([{"name": "bot", "command": "./bot"}], {"max_ticks": 1}, file="cup/t.toml")
    assert "Permission denied" in either_desk.run("match", "bot", "--config", "cup/t.toml").stderr


@pytest.mark.parametrize("way", ["first line", "link", "linked folder"])
def test_only_the_config_or_path_opens_an_installation(desk, way):
    venv = desk.folder / "venv"
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", venv], check=True)
    desk.write("venv/brain", "THOUGHTS")
    code = f"import sys; sys.exit(open('{venv}/brain').read())"
    desk.write("me/bot.py", f"#!{venv}/bin/python3\n{code}", 0o755)
    (desk.folder / "me/python").symlink_to(venv / "bin/python3")
    (desk.folder / "me/env").symlink_to(venv)
    command = {
        "first line": "./bot.py",
        "link": "./python bot.py",
        "linked folder": "env/bin/python3 bot.py",
    }[way]
    bot = {"name": "me", "dir": "me", "command": command}
    desk.config([bot], {"max_ticks": 1})
    said = desk.refusal("match", "me")
    assert "THOUGHTS" not in said and f'put read = ["{venv}"] in its [[bot]]' in said
    desk.config([bot | {"read": [str(venv)]}], {"max_ticks": 1})
    assert "| THOUGHTS" in desk.run("match", "me").stderr
    desk.config([bot], {"max_ticks": 1})
    desk.environment["PATH"] = f"{venv}/bin:/usr/bin:/bin"
    assert "| THOUGHTS" in desk.run("match", "me").stderr


@pytest.mark.parametrize("withheld", ["", "landlock", "namespaces"])
def test_a_bot_has_a_user_name_and_learns_no_other(either_desk, withheld):
    either_desk.withhold(withheld)
    code = """
        import getpass, grp, pwd
        names = {getpass.getuser(), os.environ["USER"]}
        names |= {user.pw_name for user in pwd.getpwall()} | {one.gr_name for one in grp.getgrall()}
        if LOOKS_UP:
            names |= {pwd.getpwuid(os.getuid()).pw_name, grp.getgrgid(os.getgid()).gr_name}
        sys.exit(f"names: {sorted(names)}")
    """
    bot = either_desk.python_bot("me", code.replace("LOOKS_UP", str(withheld != "namespaces")))
    either_desk.config([bot], {"max_ticks": 1})
    assert "| names: ['bot']" in either_desk.run("match", "me").stderr


def test_nameless_scratch_files_count_where_scratch_is_on_disk(either_desk):
    either_desk.withhold("namespaces")
    code = """
        import tempfile
        files = [tempfile.TemporaryFile(buffering=0) for _ in range(8)]
        [file.write(bytes(20 << 20)) for file in files]
        boards(); time.sleep(1); move()
    """
    either_desk.config([either_desk.python_bot("hog", code)], {"max_ticks": 1}, {"memory_mb": 80})
    assert either_desk.json("match", "hog")[0]["death"] == "memory"


def test_memory_counts_once_while_a_child_is_being_started(desk):
    code = """
        hoard, fifo = b"x" * (45 << 20), os.environ["TMPDIR"] + "/fifo"
        os.mkfifo(fifo)
        os.posix_spawn("/bin/sh", ["sh", "-c", f"sleep 0.4; : > {fifo}"], {})
        os.posix_spawn("/bin/true", ["true"], {}, file_actions=[(os.POSIX_SPAWN_OPEN, 9, fifo, os.O_RDONLY, 0)])
        boards(); move()
    """
    desk.config([desk.python_bot("bot", code)], {"max_ticks": 1}, {"memory_mb": 80})
    assert desk.json("match", "bot")[0]["death"] is None
