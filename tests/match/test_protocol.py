import json
import shutil

import pytest
from harness import ROOT, SANITIZED

TO_ASCII = str.maketrans("$.╋╬0O╔═╚╗║╝┏━┗┓┃┛", "$.+#0O7=19|3q-ze:c")


def solo(desk, code, *flags, ticks=5, limits=None, **keys):
    desk.config([desk.python_bot("bot", code, **keys)], {"max_ticks": ticks, "apples": 0}, limits)
    return desk.json("match", "bot", "--log", "log", *flags)[0]


def logged(desk, stream):
    return (desk.folder / f"log/0-bot.{stream}").read_bytes()


@pytest.mark.parametrize(
    "handshake, spoken, heard",
    [
        ("ascii", "utf-16-be", "ascii"),
        ("ucs2be", "utf-16-le", "utf-16-be"),
        ("utf16", "ascii", "utf-16-le"),
        ("?", "ascii", "utf-8"),
    ],
)
def test_the_bot_reads_what_it_asked_for(desk, handshake, spoken, heard):
    code = f"""
        for byte in "{handshake}\\n".encode("{spoken}"):
            os.write(1, bytes([byte]))
            time.sleep(0.002)
        seen = b""
        while not seen.endswith("\\n\\n".encode("{heard}")):
            seen += os.read(0, 9999)
        os.write(2, seen)
        os.write(1, ".".encode("{spoken}"))
    """
    assert solo(desk, code, ticks=1)["death"] is None
    frame = (
        desk.run("match", "builtin:straight", "--watch").stdout.split("\n\n")[0].split("\n", 1)[1]
    )
    expected = "32\n32\n" + (frame.translate(TO_ASCII) if heard == "ascii" else frame) + "\n\n"
    assert logged(desk, "err") == logged(desk, "in") == expected.encode(heard)


@pytest.mark.parametrize(
    "code, death, tick",
    [
        ("print('ascii'); move('...')", "exit", 4),
        ("print('ascii'); move('x.y.z...')", None, None),
        ("os.close(0); print('ascii'); move('.' * 5); time.sleep(20)", None, None),
        ("boards(); move(); os.close(1); time.sleep(20)", "exit", 2),
        ("boards(); move(); os.fork() or time.sleep(20)", "exit", 2),
        ("boards(); move(); os.kill(os.getpid(), 11)", "crash", 2),
        ("boards(); move(); os.kill(os.getpid(), 15); move('.' * 5)", "crash", 2),
        ("boards(); move(); os.kill(os.getpid(), 9)", "crash", 2),
        ("boards(); move(); time.sleep(0.5); move('.' * 5)", "timeout", 2),
        ("boards(); move('x' * 1100000 + '.')", "output", 1),
        ("move('x' * 1100000); time.sleep(20)", "output", 1),
        ("for _ in boards(): os.write(2, bytes(300000)); move()", None, None),
    ],
    ids=range(12),
)
def test_how_a_bot_ends(desk, code, death, tick):
    row = solo(desk, code)
    assert (row["death"], row["died_at"]) == (death, tick)


def test_frames_larger_than_a_pipe_arrive_whole(desk):
    code = """
        print("utf16le", flush=True)
        for size in [2 * (8 + 513 * 512 + 1)] + [2 * (513 * 512 + 1)] * 4:
            assert sys.stdin.buffer.read(size).decode("utf-16-le").endswith(".\\n\\n")
            move()
    """
    assert solo(desk, code, "--width", 512, "--height", 512)["death"] is None


def test_a_bot_that_never_reads_is_sent_no_more_and_plays_on(desk):
    row = solo(
        desk, "boards(); move('.' * 99); time.sleep(20)", "--width", 512, "--height", 512, ticks=99
    )
    assert (row["death"], row["ticks"]) == (None, 99)
    assert 4 << 20 < len(logged(desk, "in")) < 5 << 20


def test_all_bots_think_at_the_same_time(desk):
    code = """
        for _ in boards():
            start = time.monotonic()
            time.sleep(0.5)
            print(start, time.monotonic(), file=sys.stderr)
            move()
    """
    desk.config([desk.python_bot("bot", code)], {"max_ticks": 2}, {"move_ms": 5000})
    desk.run("match", "bot", "bot", "bot", "--log", "log")
    spans = [
        [float(time) for time in path.read_text().split()[-2:]]
        for path in desk.folder.glob("log/*.err")
    ]
    assert len(spans) == 3 and max(start for start, _ in spans) < min(end for _, end in spans)


def test_the_ferret_line_and_the_choice_of_algorithm(desk):
    def ferret_lines(prefix, **keys):
        solo(
            desk,
            f"for _ in boards(): move('{prefix}.')",
            "--width",
            7,
            "--height",
            3,
            ticks=60,
            sees_ferret=True,
            **keys,
        )
        return [
            line for line in logged(desk, "in").decode().splitlines() if line.startswith("ferret")
        ]

    left_wall = ferret_lines("")
    assert left_wall[0] == "ferret 0 0 -1 0 0" and len(left_wall) == 60
    assert int(left_wall[-1].split()[-1]) > 0
    assert ferret_lines("f") == ferret_lines("", ferret_algorithm="forgetful") != left_wall
    assert ferret_lines("w", ferret_algorithm="forgetful") == left_wall


def test_a_bot_gets_its_variables_and_a_seed_of_its_own(desk):
    desk.config(
        [desk.python_bot("bot", "import json; json.dump(dict(os.environ), sys.stderr)")],
        {"max_ticks": 7},
        {"move_ms": 33},
    )
    desk.run("match", "bot", "bot", "--log", "log", "--seed", 5)
    first, second = (json.loads(path.read_text()) for path in desk.folder.glob("log/*.err"))
    assert (first["SNAKELADDER_MOVE_MS"], first["SNAKELADDER_MAX_TICKS"]) == ("33", "7")
    assert len({first["SNAKELADDER_SEED"], second["SNAKELADDER_SEED"], "5"}) == 3
    assert first["TMPDIR"] != second["TMPDIR"]


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run inside the sandbox")
def test_built_in_bots_play_the_same_as_processes(desk):
    names = ["straight", "random", "greedy", "flood", "chaser", "search"]
    replays = []
    for kind, keys in enumerate(
        [lambda name: {"builtin": name}, lambda name: {"command": f"snakeladder bot {name}"}]
    ):
        bots = [{"name": name, "sees_ferret": name == "chaser", **keys(name)} for name in names]
        desk.config(
            bots,
            {"width": 16, "height": 14, "max_ticks": 300},
            {"move_ms": 5000},
            players=4,
            rounds=1,
        )
        desk.run("run", "--db", f"{kind}.db")
        replays.append(desk.contents(f"{kind}.db")[1:])
    assert replays[0] == replays[1]


def test_starter_bots_parse_crossings_and_play_alike(desk):
    shutil.copytree(ROOT / "configs/starter", desk.folder / "bots")
    bots = [
        {"dir": "bots/python", "command": "python3 bot.py"},
        {"dir": "bots/javascript", "command": "node bot.js"},
        {"dir": "bots/cpp", "command": "./bot", "build": "g++ -o bot bot.cpp"},
    ]
    rows = []
    for bot in bots:
        desk.config(
            [{"name": "me", "sees_ferret": True, **bot}],
            {"width": 12, "height": 11},
            {"move_ms": 5000},
        )
        played = [
            desk.json("match", "me", "builtin:greedy", "--seed", seed)[0] for seed in range(4)
        ]
        rows.append([(row["ticks"], row["apples"], row["death"]) for row in played])
    assert rows[0] == rows[1] == rows[2]
    assert sum(apples for _, apples, _ in rows[0]) > 20
