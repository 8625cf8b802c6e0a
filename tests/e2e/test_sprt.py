from harness import builtins

KEYS = ("verdict", "llr", "counts", "elo", "error", "los")


def test_verdicts_and_their_statuses(desk):
    stronger = desk.json("sprt", "builtin:flood", "builtin:greedy")
    assert (
        stronger["verdict"] == "H1"
        and stronger["llr"] >= 2.944
        and stronger["elo"] > 100
        and stronger["los"] > 0.99
    )
    assert desk.json("sprt", "builtin:greedy", "builtin:flood", status=1)["verdict"] == "H0"
    assert "below" in desk.refusal("sprt", "builtin:flood", "builtin:flood", "--elo0", 30)


def test_the_same_at_any_number_of_workers_and_when_resumed(desk):
    desk.config(builtins("greedy1", "greedy2"), {"max_ticks": 200}, players=1)

    def test(*flags, status=None):
        result = desk.json("sprt", "greedy1", "greedy2", "--elo1", 40, *flags, status=status)
        return [result[key] for key in KEYS]

    whole = test("-j", 1, "--db", "one.db")
    assert whole[0] != "undecided" and test("-j", 9, "--db", "nine.db") == whole
    assert sum(test("--matches", 11, status=4)[2]) == 5
    assert sum(test("--matches", 9, status=4)[2]) == 10
    assert test() == whole
    assert "other bots" in desk.refusal("sprt", "greedy2", "greedy1", "--db", "one.db")
    assert "sequential test" in desk.refusal("run", "--db", "one.db")


def test_the_daily_loop_ends_with_a_loss_to_watch(desk):
    desk.config([desk.python_bot("me", "boards(); move('.' * 9)")])
    assert "no earlier version" in desk.refusal("sprt", "me", "me@prev")
    desk.python_bot("me", "boards(); move('.')")
    said = desk.run("sprt", "me", "me@prev", "--elo1", 100, status=1).stdout
    command = said.split("watch one: snakeladder ")[1].split()
    assert "me: length 5, ferret 0, exit at tick 2" in desk.run(*command).stdout
