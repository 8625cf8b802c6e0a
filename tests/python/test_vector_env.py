"""VectorEnv agrees with Game, which it is compared with tick by tick."""

import gc
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from python_module import sl

WEIGHTS = {"outcome": 8, "death": -3, "apples": 1, "length": 0.5, "kills": 2, "ferret_visits": 0.25}
COUNTED = ["apples", "length", "kills", "ferret_visits"]


def expected_view(game, seat, size):
    """Draws the view from the bodies, without the module's help."""
    own = game.snakes[seat]
    if not own.alive:
        return np.zeros((size, size))
    width, height = game.settings["width"], game.settings["height"]
    board = np.full((height, width), sl.EMPTY)
    for x, y in game.apples:
        board[y, x] = sl.APPLE
    for other, snake in enumerate(game.snakes):
        head, body = (sl.OWN_HEAD, sl.OWN_BODY) if other == seat else (sl.HEAD, sl.BODY)
        for at, (x, y) in enumerate(snake.body):
            board[y, x] = body if at > 0 else head
    (x, y), (neck_x, neck_y), middle = own.body[0], own.body[1], size // 2
    offsets = np.arange(size) - middle
    view = board[np.ix_((y + offsets) % height, (x + offsets) % width)]
    if size > 1:
        across, down = (neck_x - x + 1) % width - 1, (neck_y - y + 1) % height - 1
        view[middle + down, middle + across] = sl.OWN_NECK
    return view


def expected_reward(before, after, seat):
    old, new = before.snakes[seat], after.snakes[seat]
    if not old.alive:
        return 0
    reward = sum(WEIGHTS[key] * (getattr(new, key) - getattr(old, key)) for key in COUNTED)
    if after.over or not new.alive:
        lead = sum(np.sign(place - after.places[seat]) for place in after.places)
        outcome = lead / (after.players - 1) if after.players > 1 else new.alive - 1
        reward += WEIGHTS["outcome"] * outcome + WEIGHTS["death"] * (not new.alive)
    return reward


def actions_for(env, ticks):
    return np.random.default_rng(1).integers(0, 8, (ticks, env.games, env.players))


def outputs_of(env, all_actions):
    return [b"".join(array.tobytes() for array in env.step(actions)) for actions in all_actions]


@pytest.mark.parametrize(
    "players, view, board",
    [
        (4, 11, {"apples": 60, "start_length": 8}),
        (2, 33, {"width": 7, "height": 5, "start_length": 3}),
        (3, 17, {"width": 70, "height": 6, "apples": 99, "play_out": True}),
        (1, 3, {"width": 3, "height": 9, "max_ticks": 9}),
        (2, 1, {"max_ticks": 5}),
        (2, 15, {"width": 16, "height": 16, "start_length": 12}),
    ],
)
def test_views_rewards_and_ends_agree_with_the_game(players, view, board):
    env = sl.VectorEnv(3, players, view, rewards=WEIGHTS, **board)
    views = env.reset()
    ends = 0
    for actions in actions_for(env, 100):
        games = [env.game(at) for at in range(env.games)]
        assert env.alive.tolist() == [[snake.alive for snake in game.snakes] for game in games]
        for at, seat in np.ndindex(env.games, players):
            assert np.array_equal(views[at, seat], expected_view(games[at], seat, view))
            assert np.array_equal(views[at, seat], games[at].view(seat, view))

        views, rewards, done = env.step(actions)
        for at, before in enumerate(games):
            after = before.copy()
            after.step("".join(sl.ACTIONS[action] for action in actions[at]))
            expected = [expected_reward(before, after, seat) for seat in range(players)]
            assert rewards[at].tolist() == pytest.approx(expected, abs=1e-5)
            assert done[at] == after.over
            assert env.game(at).tick == 0 if after.over else env.game(at).state() == after.state()
        ends += done.sum()
    assert ends > 0


@pytest.mark.parametrize("view", range(1, 20, 2))
def test_each_size_of_view(view):
    env = sl.VectorEnv(4, 2, view, width=9, height=8, apples=20)
    for actions in actions_for(env, 5):
        views, _, _ = env.step(actions)
        for at, seat in np.ndindex(4, 2):
            assert np.array_equal(views[at, seat], expected_view(env.game(at), seat, view))


def test_the_last_of_64_seats_knows_its_own_body():
    env = sl.VectorEnv(1, 64, 21, width=48, height=48)
    views = env.reset()[0]
    assert all(np.array_equal(views[at], expected_view(env.game(0), at, 21)) for at in (0, 31, 63))


def test_the_arrays_have_their_types_and_are_the_callers_own():
    env = sl.VectorEnv(games=5, players=4, view=11, seed=1)
    env.reset()
    arrays = [*env.step(np.zeros((5, 4), int)), env.alive]
    kinds = [(array.dtype.name, array.shape) for array in arrays]
    assert kinds == [
        ("uint8", (5, 4, 11, 11)),
        ("float32", (5, 4)),
        ("bool", (5,)),
        ("bool", (5, 4)),
    ]
    copies = [array.copy() for array in arrays]
    outputs_of(env, actions_for(env, 50))
    del env
    gc.collect()
    assert all(map(np.array_equal, arrays, copies))


def test_threads_change_no_result():
    envs = [sl.VectorEnv(37, 3, 5, threads=threads, max_ticks=30) for threads in (1, 2, 64)]
    one, two, many = (outputs_of(env, actions_for(env, 100)) for env in envs)
    assert one == two == many


def test_a_seed_gives_the_same_games_and_a_reset_new_ones():
    env = sl.VectorEnv(seed=5)
    first, second = env.reset(), env.reset()
    assert not np.array_equal(first, second)
    assert len({str(env.game(at).apples) for at in range(env.games)}) == env.games
    assert np.array_equal(first, env.reset(seed=5))
    assert np.array_equal(first[:9], sl.VectorEnv(9, seed=5).reset())
    assert not np.array_equal(first[1:], sl.VectorEnv(seed=6).reset()[:-1])


def test_by_default_a_game_pays_only_its_outcome():
    env = sl.VectorEnv(50, 4, restart=False, max_ticks=60)
    steps = [env.step(actions) for actions in actions_for(env, 70)]
    totals = sum(rewards for _, rewards, _ in steps)
    assert steps[-1][2].all() and np.allclose(totals.sum(axis=1), 0, atol=1e-6)
    places = np.array([env.game(at).places for at in range(50)])
    assert np.array_equal(totals.argmax(axis=1), places.argmin(axis=1)) and totals.max() == 1


def test_actions_may_be_any_integers_in_any_layout():
    actions = actions_for(sl.VectorEnv(6, 3), 20)
    forms = [actions.astype(kind) for kind in ("u1", "i2", ">i4", "u4")]
    forms += [actions.tolist(), np.asfortranarray(actions), actions[:, ::-1].copy()[:, ::-1]]
    expected = outputs_of(sl.VectorEnv(6, 3), actions)
    assert all(outputs_of(sl.VectorEnv(6, 3), form) == expected for form in forms)


@pytest.mark.parametrize(
    "actions, error, message",
    [
        ([[0, 0], [0, 8]], ValueError, r"actions\[1, 1\] must be from 0 to 7"),
        ([[0, 0], [256, 0]], ValueError, r"actions\[1, 0\]"),
        (np.full((2, 2), -1, np.int8), ValueError, r"actions\[0, 0\]"),
        ([0, 0, 0, 0], ValueError, r"shape \(2, 2\), not \(4,\)"),
        (np.zeros((2, 2)), TypeError, "integers, not float64"),
        (None, TypeError, "integers"),
    ],
)
def test_bad_actions_play_no_game(actions, error, message):
    env = sl.VectorEnv(2, 2)
    with pytest.raises(error, match=message):
        env.step(actions)
    assert env.game(0).tick == 0


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"games": 10**12}, "games must be from 1 to 1000000"),
        ({"games": 8000, "width": 512, "height": 512}, "the limit is 4,096"),
        ({"games": 300, "players": 64, "view": 513}, "the limit is 4,096"),
        ({"view": 10}, "view must be odd"),
        ({"threads": 0}, "threads must be from 1"),
        ({"rewards": {"apple": 1}}, 'did you mean "apples"'),
        ({"rewards": {"kills": float("nan")}}, "the reward kills must be"),
    ],
)
def test_a_bad_setting_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        sl.VectorEnv(**arguments)


def test_other_threads_run_during_a_step():
    env = sl.VectorEnv(100, 4, view=101)
    actions = np.zeros((100, 4), int)
    turns = []
    is_over = threading.Event()

    def take_turns():
        while not is_over.wait(0.0001):
            turns.append(1)

    interval = sys.getswitchinterval()
    # With so long an interval, the other thread runs only if this one lets go of the GIL.
    sys.setswitchinterval(100)
    other = threading.Thread(target=take_turns)
    try:
        other.start()
        deadline = time.monotonic() + 20
        while len(turns) < 5 and time.monotonic() < deadline:
            env.step(actions)
        assert len(turns) >= 5
    finally:
        is_over.set()
        sys.setswitchinterval(interval)
        other.join()


def test_threads_that_share_an_env_take_whole_turns():
    shared, alone = (sl.VectorEnv(64, 4, threads=2, max_ticks=20) for _ in range(2))
    actions = [actions_for(shared, 1)[0]] * 100
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(outputs_of, [shared] * 4, [actions] * 4))
    assert sorted(sum(parts, [])) == sorted(outputs_of(alone, actions * 4))
