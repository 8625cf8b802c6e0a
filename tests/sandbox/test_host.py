"""The host's fault is never a bot's loss, and a guard that is off says so."""

import contextlib
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import PYTHON, SANITIZED, builtins, descendants, wait_until

SHORT = {"max_ticks": 10, "apples": 0}
FORFEIT = "death IN ('exit', 'crash', 'timeout', 'memory')"
STEADY = "time.sleep(0.01); [move() for _ in boards()]"


def frozen_file(desk):
    return next(desk.folder.glob(".snakeladder/versions/*/files/bot.py"))


LOSSES = {
    "the store": lambda desk: shutil.rmtree(desk.folder / ".snakeladder"),
    "a frozen file": lambda desk: frozen_file(desk).unlink(),
    "a frozen file's text": lambda desk: frozen_file(desk).write_text("def ("),
    "a read path": lambda desk: (desk.folder / "weights").unlink(),
}


@pytest.mark.parametrize("lost", LOSSES)
def test_what_goes_missing_in_a_run_stops_it_and_costs_no_match(desk, lost):
    weights = desk.write("weights", "")
    bot = desk.python_bot("me", f"open('{weights}'); {STEADY}", read=["weights"])
    desk.config([bot, *builtins("straight")], SHORT, rounds=10**6)
    run = desk.start("run")
    wait_until(desk.count)
    LOSSES[lost](desk)
    assert "me cannot play without" in run.communicate(timeout=60)[1] and run.returncode == 3
    desk.write("weights", "")
    desk.run("run", "--matches", 6)
    assert desk.count(FORFEIT) == 0


def limited(limit, soft, hard=None):
    return {
        "preexec_fn": lambda: resource.setrlimit(
            limit, (soft, hard or resource.getrlimit(limit)[1])
        )
    }


NEEDS = {
    "v": (resource.RLIMIT_AS, 600 << 20, "bytearray(700 << 20)"),
    "d": (resource.RLIMIT_DATA, 300 << 20, "bytearray(400 << 20)"),
    "f": (
        resource.RLIMIT_FSIZE,
        8 << 20,
        "open(os.environ['TMPDIR'] + '/f', 'wb').write(bytes(9 << 20))",
    ),
    "n": (resource.RLIMIT_NOFILE, 150, "[os.dup(0) for _ in range(200)]"),
}


@pytest.mark.parametrize("letter", NEEDS)
def test_a_limit_from_the_shell_is_lifted_or_stops_the_run(desk, letter):
    if SANITIZED and letter in "vd":
        pytest.skip("ASan needs terabytes of address space")
    limit, value, need = NEEDS[letter]
    desk.config([desk.python_bot("me", f"{need}; {STEADY}")], SHORT, players=1, rounds=1)
    desk.run("run", "--db", "soft.db", **limited(limit, value))
    assert (desk.count(db="soft.db"), desk.count(FORFEIT, "soft.db")) == (1, 0)
    assert f"`ulimit -{letter}`" in desk.run("run", status=3, **limited(limit, value, value)).stderr
    assert desk.count() == 0


LAST_WORDS = (
    "MemoryError: Cannot allocate memory; can not start new thread; No space left on device; "
    "Too many open files; File too large"
)


@pytest.mark.parametrize("letter", ["n", "f"])
def test_a_low_limit_is_refused_before_play_whatever_a_bot_would_say(desk, letter):
    limit, value, _ = NEEDS[letter]
    said = set()
    for code in (STEADY, f"sys.exit('{LAST_WORDS}')"):
        desk.config([desk.python_bot("me", code)], SHORT, players=1, rounds=2)
        said.add(desk.run("run", status=3, **limited(limit, value, value)).stderr.splitlines()[-1])
    assert len(said) == 1 and "a bot may need" in said.pop() and desk.count() == 0


@pytest.mark.skipif(SANITIZED, reason="ASan needs terabytes of address space")
def test_under_a_limit_that_leaves_room_a_bots_words_stop_nothing(desk):
    desk.config([desk.python_bot("me", f"sys.exit('{LAST_WORDS}')")], SHORT, players=1, rounds=2)
    said = desk.run("run", **limited(resource.RLIMIT_AS, 1 << 40, 1 << 40)).stderr
    assert said.count("`ulimit -v`") == 1 and desk.count("death = 'exit'") == 2


def test_a_limit_on_processor_time_is_not_the_bots_crash(desk):
    desk.config([desk.timed_bot("me", "spin", 1200, "startup")], SHORT)
    assert desk.json("match", "me", **limited(resource.RLIMIT_CPU, 1))[0]["death"] is None
    assert (
        "`ulimit -t`"
        in desk.run("match", "me", status=3, **limited(resource.RLIMIT_CPU, 1, 1)).stderr
    )


@pytest.mark.parametrize("ending, death", [("sys.exit(1)", "exit"), ("os.abort()", "crash")])
def test_a_bots_words_do_not_decide_its_death(desk, ending, death):
    code = f"print('{LAST_WORDS}', file=sys.stderr); {ending}"
    desk.config([desk.python_bot("me", code)], SHORT)
    assert desk.json("match", "me")[0]["death"] == death


def install_language(desk):
    """An interpreter outside the system's folders, which runs a script by way of its library."""
    desk.write("lang/bin/lang", f"#!/bin/sh\n. {desk.folder}/lang/lib/ruby/core\n", 0o755)
    desk.write("lang/lib/ruby/core", '. "./${1##*/}"\n')
    desk.environment["PATH"] = f"{desk.folder}/lang/bin:/usr/bin:/bin"


UPGRADES = {
    "a library is removed": lambda lang: (lang / "lib/ruby/core").unlink(),
    "a library is rewritten": lambda lang: (lang / "lib/ruby/core").write_text("exit 1"),
    "the interpreter is removed": lambda lang: (lang / "bin/lang").unlink(),
}


@pytest.mark.parametrize(
    "command, upgrade, read",
    [
        ("lang bot", "a library is removed", []),
        ("./bot", "a library is rewritten", []),
        ("./bot", "a library is rewritten", ["weights"]),
        ("./bot", "the interpreter is removed", []),
    ],
)
def test_an_interpreter_that_breaks_during_play_costs_no_match(desk, command, upgrade, read):
    install_language(desk)
    desk.write("me/bot", "#!/usr/bin/env lang\necho ascii; echo ..........", 0o755)
    desk.write("weights", "1")
    bot = {"name": "me", "dir": "me", "command": command, "read": read}
    desk.config([bot], SHORT, players=1, rounds=10**6)
    run = desk.start("run")
    wait_until(desk.count)
    UPGRADES[upgrade](desk.folder / "lang")
    said = run.communicate(timeout=60)[1]
    assert run.returncode == 3 and f"me failed after {desk.folder}/lang/" in said
    assert desk.count(FORFEIT) == 0


def test_an_upgrade_costs_no_match_even_of_a_bot_that_forfeits_them_all(desk):
    install_language(desk)
    for number in range(3000):
        desk.write(f"lang/lib/ruby/part{number}", "")
    desk.write("me/bot", "echo ascii; echo .")
    desk.config(
        [{"name": "me", "dir": "me", "command": "lang bot"}], SHORT, players=1, rounds=10**6
    )
    run = desk.start("run")
    wait_until(desk.count)
    UPGRADES["a library is rewritten"](desk.folder / "lang")
    assert f"me failed after {desk.folder}/lang/" in run.communicate(timeout=60)[1]
    assert desk.query("SELECT DISTINCT death, died_at FROM results") == [("exit", 2)]


def test_after_a_harmless_upgrade_play_goes_on_and_timeouts_count(desk):
    install_language(desk)
    script = f"""
        [ -e {desk.folder}/lang/lib/ruby/extra ] && echo stat: upgraded=1 >&2
        [ -e {desk.folder}/slow ] && sleep 5
        echo ascii; echo ..........
    """
    desk.write("me/bot", script.lstrip())
    bot = {"name": "me", "dir": "me", "command": "lang bot"}
    desk.config([bot], SHORT, {"startup_ms": 300}, players=1, rounds=10**6)
    run = desk.start("run", "-j", 1)
    wait_until(desk.count)
    desk.write("lang/lib/ruby/extra", "")
    wait_until(lambda: len(desk.query("SELECT 1 FROM metrics LIMIT 2")) == 2)
    desk.write("slow", "")
    wait_until(lambda: run.poll() is not None or desk.count("death = 'timeout'"))
    assert run.poll() is None


@pytest.mark.alone
def test_stopping_all_processes_times_nobody_out(desk):
    bots = [desk.timed_bot(name, "sleep", 30) for name in "ab"]
    desk.config(
        bots,
        {"max_ticks": 40, "apples": 0, "width": 100, "height": 100},
        {"move_ms": 200},
        rounds=2,
    )
    run = desk.start("run", "-j", 4)
    wait_until(lambda: len(descendants(run.pid)) > 10)
    for _ in range(5):
        family = descendants(run.pid)
        for sent, seconds in [(signal.SIGSTOP, 0.4), (signal.SIGCONT, 0.15)]:
            for pid in family:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, sent)
            time.sleep(seconds)
    assert run.wait() == 0 and (desk.count(), desk.count(FORFEIT)) == (4, 0)


@pytest.mark.alone
def test_a_bot_that_thinks_on_while_the_runner_is_suspended_is_in_time(desk):
    code = """
        import select
        for _ in boards():
            end = time.process_time() + 0.05
            while time.process_time() < end: pass
            move()
            while not select.select([0], [], [], 0)[0]: pass
    """
    board = {"max_ticks": 40, "apples": 0, "width": 100, "height": 100}
    desk.config([desk.python_bot("me", code)], board, {"move_ms": 200}, players=1, rounds=1)
    run = desk.start("run", "-j", 1)
    wait_until(lambda: len(descendants(run.pid)) > 3)
    for _ in range(3):
        for sent, seconds in [(signal.SIGCONT, 0.3), (signal.SIGTSTP, 0.6)]:
            run.send_signal(sent)
            time.sleep(seconds)
    run.send_signal(signal.SIGCONT)
    assert run.wait() == 0 and (desk.count(), desk.count(FORFEIT)) == (1, 0)


@pytest.mark.parametrize("withheld", ["", "namespaces"])
def test_among_many_workers_no_keeper_shows_the_runners_descriptors(either_desk, withheld):
    desk = either_desk
    desk.withhold(withheld)
    bots = [desk.timed_bot(name, "sleep", 400) for name in "ab"]
    desk.config(bots, {"max_ticks": 5, "apples": 0}, {"move_ms": 20_000}, rounds=20)
    run = desk.start("run", "-j", 40)

    def holders():
        """Of the runner's process, and each keeper's: whether it has the database open."""
        found = []
        for pid in descendants(run.pid):
            with contextlib.suppress(OSError):
                if Path(f"/proc/{pid}/comm").read_text() != "timed\n":
                    files = [os.readlink(fd) for fd in Path(f"/proc/{pid}/fd").iterdir()]
                    found.append(str(desk.folder / "tournament.db") in files)
        return found

    wait_until(lambda: run.poll() is not None or (len(found := holders()) > 20 and sum(found) == 1))
    assert run.poll() is None
    assert run.wait() == 0 and (desk.count(), desk.count(FORFEIT)) == (40, 0)


TOO_MANY = {
    "threads": "import threading\n"
    "[threading.Thread(target=time.sleep, args=(5,), daemon=True).start() for _ in range(20)]",
    "forks": "[os.fork() or os._exit(time.sleep(5) or 0) for _ in range(20)]",
}


@pytest.mark.parametrize("kernel", ["", "5.10"])
@pytest.mark.parametrize("kind", TOO_MANY)
def test_a_bot_is_refused_too_many_processes_or_else_is_ended_for_them(either_desk, kind, kernel):
    desk = either_desk
    desk.pretend(kernel)
    desk.config(
        [desk.python_bot("me", TOO_MANY[kind] + "\ntime.sleep(3)")], SHORT, {"processes": 8}
    )
    said = desk.run("match", "me").stderr
    watched = kernel != "" and (desk.user is not None or os.geteuid() != 0)
    assert ("before 5.14" in said) == watched
    if watched or kind == "forks":
        assert "me: memory" in said and "8 processes and threads" in said
    else:
        assert "me: exit" in said and "can't start new thread" in said


@pytest.mark.parametrize("withheld", ["", "namespaces"])
@pytest.mark.parametrize(
    "children, status, death", [(7, 1, "memory"), (6, 1, "exit"), (7, 0, "exit")]
)
def test_only_a_failure_with_all_processes_in_use_is_a_death_by_memory(
    either_desk, withheld, children, status, death
):
    desk = either_desk
    desk.withhold(withheld)
    code = f"[os.fork() or os._exit(time.sleep(5) or 0) for _ in range({children})]; os._exit({status})"
    desk.config([desk.python_bot("me", code)], SHORT, {"processes": 8})
    assert desk.json("match", "me")[0]["death"] == death


def test_without_lists_of_children_the_guards_hold_all_the_same(either_desk):
    desk = either_desk
    desk.pretend("children")
    hog = desk.python_bot(
        "hog", "boards()\nif not os.fork():\n    hoard = b'x' * (100 << 20)\ntime.sleep(3)"
    )
    desk.config([hog, desk.timed_bot("slow", "children", 400)], SHORT, {"memory_mb": 64})
    assert desk.json("match", "hog")[0]["death"] == "memory"
    said = desk.run("match", "slow").stderr
    assert "slow: timeout" in said and "CONFIG_PROC_CHILDREN" in said


@pytest.mark.parametrize("withheld", ["", "namespaces"])
def test_landlock_1_lets_a_build_move_files_or_says_why_not(either_desk, withheld):
    desk = either_desk
    desk.withhold(withheld)
    desk.pretend("landlock-1")
    move = f'mkdir sub; touch f; {PYTHON} -c \'import os; os.rename("f", "sub/f")\''
    desk.config([desk.python_bot("me", STEADY, build=move)], SHORT)
    said = desk.run("match", "me", status=2 if withheld else 0).stderr
    assert "ABI 1" in said and ("cannot move a file" in said) == bool(withheld)


SIGNALS = """
    import signal, subprocess, threading
    heard = []
    signal.signal(signal.SIGUSR1, lambda *_: heard.append(1))
    signal.pthread_kill(threading.get_ident(), signal.SIGUSR1)
    os.kill(os.getpid(), signal.SIGUSR1)
    child = subprocess.Popen(["sleep", "3"])
    child.kill()
    assert (child.wait(), len(heard)) == (-9, 2)
    os.killpg(0, 0)
    # Signal 0 only asks whether a signal would be allowed.
    for outsider in (OUTSIDER, -OUTSIDER, int(sys.argv[1])):
        try:
            os.kill(outsider, 0)
            sys.exit(f"it may signal {outsider}")
        except PermissionError:
            pass
    [move() for _ in boards()]
"""


def test_without_scoped_signals_a_bots_child_signals_its_own_bot_and_no_other(either_desk):
    desk = either_desk
    desk.withhold("namespaces")
    desk.pretend("landlock-4")
    outsider = subprocess.Popen(["sleep", "60"], user=desk.user, start_new_session=True)
    desk.started.append(outsider)
    bot = desk.python_bot("me", SIGNALS.replace("OUTSIDER", str(outsider.pid)))
    # The shell's parent is the bot's keeper.
    desk.write("bots/me/run.sh", f"{PYTHON} -S bot.py $PPID; exit")
    desk.config([bot | {"command": "sh run.sh"}], SHORT, {"move_ms": 5000}, players=1, rounds=4)
    said = desk.run("run", "-j", 2).stderr
    assert (desk.count(), desk.count(FORFEIT)) == (4, 0), said


@pytest.mark.parametrize("withheld", ["", "namespaces"])
def test_a_root_that_may_not_trace_still_counts_memory_rightly(desk, withheld):
    if os.geteuid() != 0:
        pytest.skip("the tests are not run by root")
    if SANITIZED:
        desk.environment["ASAN_OPTIONS"] = "detect_leaks=0"
    desk.withhold(withheld)
    desk.prefix = ["setpriv", "--bounding-set", "-sys_ptrace", *desk.prefix]
    results = {row["protection"]: row["result"] for row in desk.json("doctor", status=None)}
    for protection in (
        "unlinked scratch files count too",
        "forks that share memory count once",
        "memory is capped over all its processes",
        "time is capped",
    ):
        assert results[protection] == "holds"


@pytest.mark.parametrize("lost", LOSSES)
def test_a_ladder_sets_aside_a_bot_that_has_lost_its_files_and_takes_it_back(desk, lost):
    weights = desk.write("weights", "")
    bot = desk.python_bot("me", f"open('{weights}'); {STEADY}", read=["weights"])
    desk.config([bot, *builtins("straight1", "straight2")], SHORT)
    with open(desk.folder / "log", "w") as log:
        ladder = desk.start("ladder", stderr=log)
    wait_until(lambda: desk.count("bot = 'me'"))
    LOSSES[lost](desk)
    wait_until(lambda: "me is set aside" in (desk.folder / "log").read_text())
    before = desk.count()
    wait_until(lambda: desk.count() > before)
    assert "me" in [row["bot"] for row in desk.json("rank", "tournament.db") if row["rank"]]
    desk.write("weights", "")
    wait_until(lambda: "me joins the ladder" in (desk.folder / "log").read_text())
    before = desk.count("bot = 'me'")
    wait_until(lambda: desk.count("bot = 'me'") > before)
    ladder.terminate()
    assert ladder.wait() == 130 and desk.count(FORFEIT) == 0


def test_the_runner_names_the_limit_that_stops_it(desk):
    desk.config(builtins("random1", "random2"), SHORT, rounds=10**6)
    said = desk.run("run", status=3, **limited(resource.RLIMIT_FSIZE, 1 << 20, 1 << 20)).stderr
    assert "`ulimit -f` may be too low" in said
