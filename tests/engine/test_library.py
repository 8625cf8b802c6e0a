"""snakeladder.hpp, and the starter and the built-in bot that search."""

import json
import re
import subprocess

from harness import BUILD, ROOT

SMALL = {"width": 12, "height": 12, "apples": 2, "max_ticks": 120}


def test_the_header_needs_only_the_standard_library_and_links_from_two_files(desk):
    header = (BUILD / "library/snakeladder.hpp").read_text()
    assert [name for name in re.findall(r"#include (\S+)", header) if "." in name] == [
        "<immintrin.h>"
    ]
    desk.write("snakeladder.hpp", header)
    desk.write(
        "start.cpp",
        """\
        #include "snakeladder.hpp"
        snakeladder::Game start() { return snakeladder::Game::start({}, 2, 1); }
        """,
    )
    desk.write(
        "main.cpp",
        """\
        #include "snakeladder.hpp"
        snakeladder::Game start();
        int main() {
          snakeladder::Game game = start();
          while (!game.over()) game.step("..");
          snakeladder::check_state(game.state());
          std::cout << game.ticks() << ' ' << game.player(0).score.ferret_visits;
        }
        """,
    )
    strict = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    subprocess.run(["g++", *strict, "start.cpp", "main.cpp"], cwd=desk.folder, check=True)
    printed = subprocess.run([desk.folder / "a.out"], capture_output=True, text=True).stdout
    real = desk.json("match", "builtin:straight", "builtin:straight", "--seed", 1)[0]
    assert printed == f"{real['ticks']} {real['ferret_visits']}"


def test_the_starter_makes_the_moves_of_the_built_in_bot(desk):
    desk.run("init", ".")
    build = {"dir": "bots/search", "build": "g++ -std=c++20 -O1 -o bot bot.cpp", "command": "./bot"}
    ways = [
        {"builtin": "search"},
        build,
        build | {"keep_alive": True, "sees_ferret": True},
    ]
    rivals = [{"name": "flood", "builtin": "flood"}, {"name": "rival", "builtin": "search"}]
    played = []
    for number, way in enumerate(ways):
        me = {"name": "me", "params": {"nodes": 60}, **way}
        desk.config([me, *rivals], SMALL, {"move_ms": 5000}, players=3, rounds=1)
        desk.run("run", "--db", f"{number}.db")
        played.append(desk.contents(f"{number}.db")[1:])
    assert played[0] == played[1] == played[2]


def test_the_search_goes_on_from_a_position_with_a_dead_seat(desk):
    names = ["straight", "flood", "flood2"]
    desk.config([{"name": name, "builtin": name.rstrip("2")} for name in names], SMALL, players=3)
    desk.run("run")
    match, tick = desk.query(
        """SELECT match_id, died_at FROM results WHERE seat = 0 AND died_at + 20 < ticks
           ORDER BY match_id"""
    )[0]
    position = desk.json("replay", match, "--tick", tick)
    desk.write("position.json", json.dumps(position))
    rows = desk.json(
        "match", "straight", "builtin:search", "builtin:random", "--from", "position.json"
    )
    assert [row["place"] for row in rows] == [3, 1, 2]


def test_its_parameters_are_checked_and_are_those_of_the_manual(desk):
    assert "from 1 to 20000" in desk.refusal("match", "builtin:search:nodes=0")
    assert "nodes" in desk.refusal("match", "builtin:search:node=5")
    desk.run("init", ".")
    config = (desk.folder / "tournament.toml").read_text()
    usual = re.search(r"params = \{ (apple_gain.*) \}", config)
    manual = (ROOT / "docs/library.md").read_text()
    for name, value in re.findall(r"(\w+) = (\d+)", usual[1]):
        assert f"| `{name}` | {value} |" in manual


def test_a_test_of_the_search_stops_soon_after_its_verdict(desk):
    """Its matches are too long to be handed out in batches, as those of other built-in bots are."""
    board = ["--width", 10, "--height", 10, "--max-ticks", 100]
    result = desk.json("sprt", "builtin:search", "builtin:random", "--elo1", 300, *board, "-j", 2)
    [(played,)] = desk.query("SELECT count(DISTINCT match_id) FROM results", db=result["database"])
    assert result["verdict"] == "H1" and played < 64
