"""Game plays as `simulate` does, and is a value."""

import copy
import json
import pickle
from random import Random

import numpy as np
import pytest
from harness import ROOT
from python_module import random_moves, sl

RECORD = ["length", "death", "died_at", "apples", "kills", "ferret_visits"]


def simulate(desk, cases):
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    return [json.loads(line) for line in desk.run("simulate", stdin=lines).stdout.splitlines()]


def test_the_worked_cases_play_as_in_simulate(desk):
    lines = (ROOT / "tests/data/rule-cases.jsonl").read_text().splitlines()
    cases = [json.loads(line) for line in lines]
    starts = simulate(desk, [case | {"moves": []} for case in cases])
    games, played = [], []
    for case, start in zip(cases, starts):
        game = sl.Game.from_state(start)
        for moves in case["moves"]:
            if not game.over:
                game.step(moves)
        games.append(game)
        played.append(case | {"moves": case["moves"][: game.tick]})

    for game, result in zip(games, simulate(desk, played), strict=True):
        assert game.state() == result["state"]
        assert game.board() == result["board"]
        assert list(game.ferret) == result["ferret"]["at"]
        records = [{key: getattr(snake, key) for key in RECORD} for snake in game.snakes]
        assert records == [{key: snake[key] for key in RECORD} for snake in result["snakes"]]
    assert sum(game.tick for game in games) > 1000


def test_bodies_and_apples_are_where_each_seat_sees_them():
    random = Random(1)
    game = sl.Game(players=3, width=20, height=9, apples=30, play_out=True)
    while not game.over:
        game.step(random_moves(game, random))
        for seat, snake in enumerate(game.snakes):
            rows = game.board(seat)
            cells = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
            assert [cell for cell in cells if cells[cell] == "0"] == snake.body[:1]
            assert len(snake.body) == (snake.length if snake.alive else 0)
        assert [cell for cell in cells if cells[cell] == "$"] == game.apples
        bodies = {cell for snake in game.snakes for cell in snake.body}
        assert {cell for cell in cells if cells[cell] not in ".$"} == bodies
    assert game.tick > 10


def test_a_state_goes_on_exactly():
    random = Random(2)
    for seed in range(20):
        game = sl.Game(3, seed, apples=20, start_length=9, max_ticks=40)
        while not game.over:
            same = sl.Game.from_state(json.loads(json.dumps(game.state())), seed=game.tick)
            game = game.copy(seed=game.tick)
            moves, algorithm = random_moves(game, random), random.choice(["left-wall", "forgetful"])
            for one in (game, same):
                one.step(moves, [algorithm] * 3)
            assert same.state() == game.state()


@pytest.mark.parametrize("duplicate", [sl.Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_plays_on_by_itself_with_the_same_apples(duplicate):
    game = sl.Game(apples=300, max_ticks=10)
    start, twin, reseeded = game.state(), duplicate(game), game.copy(seed=2)
    snake = game.snakes[0]
    while not game.over:
        game.step("..")
    assert twin.state() == start and snake.length == 5 < game.snakes[0].length
    while not twin.over:
        twin.step("..")
        reseeded.step("..")
    assert twin.state() == game.state() and reseeded.apples != game.apples


def test_places_follow_rank_by():
    games = [sl.Game(3, apples=0, rank_by=keys) for keys in (None, ["length"])]
    for game in games:
        game.step(".x.")
    assert [game.places for game in games] == [[1, 3, 1], [1, 1, 1]]
    assert [snake.death for snake in games[0].snakes] == [None, "exit", None]


@pytest.mark.parametrize(
    "arguments, error, message",
    [
        ({"players": 0}, ValueError, "players must be from 1 to 64, not 0"),
        ({"players": 2.0}, TypeError, "players must be an integer, not float"),
        ({"players": 64, "width": 8}, ValueError, "too small for 64 snakes"),
        ({"width": 10**30}, ValueError, "width must be from 3 to 512"),
        ({"apples": -1}, ValueError, "apples must be from 0"),
        ({"seed": -1}, ValueError, "seed must be from 0"),
        ({"play_out": "no"}, TypeError, "play_out must be True or False"),
        ({"widht": 9}, TypeError, 'did you mean "width"'),
        ({"rank_by": "length"}, TypeError, "rank_by must be a list"),
        ({"rank_by": ["size"]}, ValueError, 'unknown rank_by key "size"'),
    ],
)
def test_a_bad_setting_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        sl.Game(**arguments)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["r"], "1 move for 2 snakes"),
        (["rq"], "seat 1: 'q' is none of"),
        (["é"], "none of rdluRDLU"),
        (["rq", ["forgetful"] * 2], "seat 1"),
        (["..", ["forgetful"]], "algorithms has 1 item for 2 snakes"),
        (["..", ["forgetful", "lost"]], 'unknown algorithm "lost"'),
    ],
)
def test_a_refused_step_changes_nothing(arguments, message):
    game = sl.Game()
    with pytest.raises(ValueError, match=message):
        game.step(*arguments)
    assert game.state() == sl.Game().state()


def test_a_game_that_is_over_takes_no_step():
    game = sl.Game(max_ticks=np.int8(1))
    game.step("..")
    with pytest.raises(ValueError, match="the game is over"):
        game.step("..")


def test_a_bad_state_is_refused_with_its_place():
    state = sl.Game().state()
    state["snakes"][1]["body"][2] = (np.int64(99), 0)
    with pytest.raises(ValueError, match=r"state.snakes\[1\].body\[2\]"):
        sl.Game.from_state(state)
    state["snakes"] = [state]
    with pytest.raises(ValueError, match="nested more than"):
        sl.Game.from_state(state)


def test_pickle_is_pointed_to_the_state():
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with pytest.raises(TypeError, match=r"pickle its state\(\)"):
            pickle.dumps(sl.Game(), protocol)


def test_a_board_alone_is_refused_as_no_state():
    with pytest.raises(ValueError, match="a board alone is no state"):
        sl.Game.from_state({"board": sl.Game().board()})
