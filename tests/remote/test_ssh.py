"""--on through a real ssh client and real servers."""

from endless_play import (
    DAWDLER,
    calls_of,
    configure,
    finish_what_is_handed_out,
    marker_of_bot,
    start_play,
)
from harness import processes_with, wait_until
from ssh_hosts import loopback_hosts, networked_hosts

LAB = {"name": "lab", "ssh": ["lab1", "lab2"]}


def wait_for_matches_on(desk, hosts):
    wait_until(lambda: all(desk.count(f"machine = 'lab/{host.name}'") for host in hosts))


def test_two_hosts_give_the_rows_of_one_machine(either_desk):
    desk = either_desk
    configure(desk, LAB)
    with loopback_hosts(desk, "lab1", "lab2") as hosts:
        runner = start_play(desk, "lab")
        wait_for_matches_on(desk, hosts)
        assert "warning" not in finish_what_is_handed_out(desk, runner, workers=2)
        assert all(list(host.home.glob(".cache/snakeladder/**/built")) for host in hosts)
        wait_until(lambda: not any(host.sessions() for host in hosts))
    assert desk.query("SELECT machine FROM machines ORDER BY 1") == [("lab/lab1",), ("lab/lab2",)]


def test_a_host_whose_login_script_prints_is_set_aside(desk):
    configure(desk, LAB)
    with loopback_hosts(desk, "lab1", "lab2") as (sound, chatty):
        sound.write_login_script("echo stderr does no harm >&2")
        chatty.write_login_script("echo Welcome to the lab")
        runner = start_play(desk, "lab")
        said = next(line for line in runner.stderr if "lab/lab2" in line)
        assert "lab/lab2 is set aside" in said and "login script" in said
        assert "Welcome to the lab" in runner.stderr.readline()
        wait_for_matches_on(desk, [sound])
        finish_what_is_handed_out(desk, runner, workers=1)
    assert desk.query("SELECT DISTINCT machine FROM results") == [("lab/lab1",)]


def test_nothing_outlives_a_runner_that_is_killed(desk):
    configure(desk, LAB, code=DAWDLER)
    bot = marker_of_bot(desk)
    with loopback_hosts(desk, "lab1", "lab2") as hosts:
        runner = start_play(desk, "lab")
        for _ in hosts:
            next(line for line in runner.stderr if "at once" in line)
        wait_until(lambda: all(any(bot in one for one in host.sessions()) for host in hosts))
        clients = str(hosts[0].home.parent / "ssh_config")
        assert len(processes_with(clients)) == 2
        runner.kill()
        # The bots would end by themselves only after a minute.
        wait_until(lambda: not any(host.sessions() for host in hosts), seconds=30)
        wait_until(lambda: not processes_with(bot) and not processes_with(clients), seconds=20)
    assert desk.count() == 0


def test_one_of_three_hosts_is_cut_off_and_comes_back(desk):
    names = ["lab1", "lab2", "lab3"]
    # Play goes on for a long time, and slow matches leave fewer to play again for the comparison.
    configure(desk, {"name": "lab", "ssh": names}, pause=0.1)
    with networked_hosts(desk, *names) as network:
        runner = start_play(desk, "lab")
        wait_for_matches_on(desk, network.hosts)
        network.cut_off(network.hosts[1])
        at_cut = desk.count()
        said = next(line for line in runner.stderr if "lab/lab2 is lost" in line)
        assert "silent" in said and desk.count() > at_cut + 10
        network.reconnect(network.hosts[1])
        wait_until(lambda: calls_of(desk, "lab/lab2") == 2)
        finish_what_is_handed_out(desk, runner, workers=3)
    hosts = desk.query("SELECT machine, host FROM machines ORDER BY 1")
    assert hosts == [(f"lab/{name}", name) for name in names]
