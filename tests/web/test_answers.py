"""A page's data answers its reader's question, in the terminal's words. No browser is needed."""

import collections
import json
import re
import shutil

import pytest
from harness import ROOT, builtins
from pages import DB, SMALL, field

RASH = {"name": "rash", "builtin": "flood", "params": {"sprint_cost": -8, "room": 2}}
TUNE = ["tune", "rash", "--vary", "sprint_cost=-10.0..20", "--vary", "sprint=false..true"]


def page_data(desk, *words):
    desk.run("report", *words, "-o", "page.html")
    page = (desk.folder / "page.html").read_text()
    return json.loads(re.search('<script id="data".*?>(.*?)</script>', page, re.DOTALL)[1])


def rows_of(table):
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


def standings(data):
    return rows_of(data["board"]["ranking"])


def cells(text):
    return [re.split(" {2,}", line.strip()) for line in text.splitlines()]


def remarks(done):
    return [line.removeprefix("note: ") for line in done.stderr.splitlines()]


@pytest.mark.parametrize(
    "words, verdict, roles",
    [
        (["--elo1", 5, "--matches", 41], "undecided", ["NEW", "OLD"]),
        (["--against", "greedy"], "H1", ["NEW", "OLD", "opponent"]),
        (["--players", 3], "H1", ["NEW", "OLD", "copy of OLD"]),
    ],
)
def test_a_test_gives_its_decision_and_its_sides(desk, words, verdict, roles):
    desk.config(builtins("flood", "random", "greedy"), SMALL)
    sprt = ["sprt", "flood", "random", *words, "--db", "test.db"]
    printed = desk.run(*sprt, status=None).stdout.splitlines()
    data = page_data(desk, "test.db")
    answer = data["answer"]
    assert answer["kind"] == "sprt" and answer["lines"][0].startswith(verdict)
    assert answer["lines"] == printed[: len(answer["lines"])]
    assert printed[2].startswith(f"{answer['matches']} matches")
    assert (answer["roles"]["flood"], answer["roles"]["random"]) == ("NEW", "OLD")
    assert sorted(answer["roles"].values()) == roles
    assert set(answer["roles"]) == {row["label"] for row in standings(data)}
    assert data["board"]["verdict"] == "" and "stronger" not in desk.run("rank", "test.db").stdout
    if verdict == "undecided":
        assert (answer["matches"], data["board"]["matches"]) == (40, 41)


@pytest.mark.parametrize(
    "words", [[], ["--objective", "kills"], ["--matches", 37], ["--rounds", 2]]
)
def test_a_sweep_gives_its_best_candidate_and_the_terminals_table(desk, words):
    # At the larger table the two opponents need a copy, which sits out the duels.
    scenarios = [{"name": "duel"}, {"name": "melee", "players": 4}]
    desk.config(builtins("flood", "greedy", "chaser"), SMALL, scenarios=scenarios, rounds=6)
    sweep = ["sweep", "flood", "--vary", "sprint_cost=-500,5,50", "--db", "sweep.db"]
    if "--rounds" in words:
        desk.run(*sweep)
    done = desk.run(*sweep, *words)
    answer = page_data(desk, "sweep.db")["answer"]
    [table] = answer["tables"]
    assert [table["columns"], *table["rows"]] == cells(done.stdout)
    assert set(answer["lines"]) <= set(remarks(done)) and answer["lines"][0] == remarks(done)[-1]
    assert ("still to play" in " ".join(answer["lines"])) == ("--matches" in words)
    assert answer["matches"] == sum(int(row["matches"]) for row in rows_of(table))
    assert collections.Counter(answer["roles"].values()) == {"candidate": 3, "opponent": 3}
    if not words:
        best = max(desk.json(*sweep), key=lambda row: row["gain"])
        assert answer["lines"][0].startswith(f"{best['bot']} has the highest gain")


@pytest.mark.parametrize(
    "calls",
    [
        [["--budget", 440]],
        [["--budget", 440, "--matches", 101]],
        [["--budget", 330, "--against", "greedy", "--players", 3, "--objective", "length"]],
        [["--budget", 110], ["--budget", 440]],
    ],
)
def test_a_search_gives_its_guess_and_which_parameters_mattered(desk, calls):
    desk.config([RASH, *builtins("greedy")], SMALL)
    for words in calls:
        done = desk.run(*TUNE, *words, "--db", "tune.db", status=None)
    effects, ending = done.stdout.split("\n\n")
    answer = page_data(desk, "tune.db")["answer"]
    [table] = answer["tables"]
    assert [table["columns"], *table["rows"]] == cells(effects)
    headline, *others = answer["lines"]
    gain, *after_gain = ending.splitlines()
    assert headline.endswith(gain.split(": ", 1)[1])
    assert all(f"{row['parameter']}={row['value']}" in headline for row in rows_of(table))
    assert set(others) <= {*after_gain, *remarks(done)}
    assert ("not played yet" in " ".join(others)) == ("--matches" in words)
    assert (answer["roles"]["rash"], answer["matches"]) == ("tuned", desk.count(db="tune.db"))


def test_a_search_that_finds_nothing_says_so(desk):
    # So small a change of this cost hardly ever changes a move.
    desk.config(builtins("flood"), SMALL)
    tune = ["tune", "flood", "--vary", "tail_cost=1400.0..1600", "--budget", 220, "--db", "t.db"]
    assert desk.json(*tune)["verdict"] == "unclear"
    assert page_data(desk, "t.db")["answer"]["lines"][0].endswith("not shown to be better")


@pytest.mark.parametrize(
    "words",
    [
        ["sprt", "rash", "rash:room=3", "--elo0", -0.01, "--elo1", 0.01],
        ["sweep", "rash", "--vary", "room=0,2", "--rounds", 400_000],
        [*TUNE, "--budget", 10_000_000],
    ],
    ids=lambda words: words[0],
)
def test_an_experiment_has_an_answer_during_play_and_after_a_kill(desk, words):
    desk.config([RASH, *builtins("greedy")], SMALL)
    runner = desk.start(*words, "--db", DB, "--for", "10m", "-j", 1)
    desk.wait_for_matches("match_id > 20")
    during = page_data(desk)["answer"]
    runner.kill()
    runner.communicate()
    after = page_data(desk)["answer"]
    assert 0 < during["matches"] <= after["matches"] <= desk.count()
    for answer in during, after:
        assert answer["kind"] == words[0] and "goes on from here" in " ".join(answer["lines"])


def test_older_files_say_what_they_do_not_store(desk):
    for name in "format-1.db", "format-2.db", "format-2-tune.db":
        shutil.copy(ROOT / "tests/data" / name, desk.folder)
    for name in "format-1.db", "format-2.db":
        data = page_data(desk, name)
        assert data["answer"] is None and standings(data)[0]["bot"] in data["board"]["verdict"]
    answer = page_data(desk, "format-2-tune.db")["answer"]
    [(summary,)] = desk.query("SELECT summary FROM progress", db="format-2-tune.db")
    assert answer["lines"][0] == f"The search's best guess is {summary}"
    assert "does not store which parameters mattered" in answer["lines"][1]

    desk.config(builtins("flood", "greedy"), SMALL, rounds=10)
    desk.run("sweep", "flood", "--vary", "sprint_cost=-500,5", "--db", DB)
    headline = page_data(desk)["answer"]["lines"][0]
    desk.query("DELETE FROM settings WHERE key LIKE 'sweep_%'")
    answer = page_data(desk)["answer"]
    assert answer["lines"][0] == headline and "does not store" in answer["lines"][1]


@pytest.mark.parametrize(
    "bots, rounds, meaning",
    [
        (["flood", "greedy"], 60, "so flood is the stronger."),
        (["random1", "random2"], 5, "so it is too close to call."),
        (["flood", "straight"], 20, "Elo ahead of straight, so flood is the stronger."),
    ],
)
def test_a_tournaments_verdict_is_that_of_rank(desk, bots, rounds, meaning):
    desk.config(builtins(*bots), SMALL, rounds=rounds)
    first = desk.json("run")[0]
    verdict = page_data(desk)["board"]["verdict"]
    printed = desk.run("rank").stdout.split("\n\n")[-1]
    assert verdict.endswith(meaning) and printed.split() == verdict.split()
    lead, error = first["lead"], first["lead_error"]
    if first["lead_bound"]:
        assert f"at least {int(lead - error)} Elo" in verdict
    else:
        assert f"lead is {round(lead - error)} to {round(lead + error)}," in verdict


@pytest.mark.parametrize(
    "format, won", [("knockout", "has won the final"), ("swiss", "is first|shares first place")]
)
def test_a_contest_is_won_only_once_it_has_ended(desk, format, won):
    desk.config(field(4), SMALL, format=format, rounds=3 if format == "swiss" else 1)
    desk.run("run", "--matches", 4)
    verdict = page_data(desk)["board"]["verdict"]
    assert verdict.startswith("Nobody has won yet, after 1 of") and not re.search(won, verdict)
    first = desk.json("run")[0]
    assert re.match(f"{first['bot']} ({won})", page_data(desk)["board"]["verdict"])


def test_a_swiss_has_its_rounds_also_without_a_disqualified_bot(desk):
    bots = field(5)
    desk.config(bots, SMALL, format="swiss", rounds=3)
    desk.run("run")
    rounds = desk.json("stats", "--table", "rounds")

    def on_page():
        data = page_data(desk)
        names = [row["label"] for row in standings(data)]
        table = data["tables"]["rounds"]
        return [row | {"bot": names[row["bot"]]} for row in rows_of(table)], table["note"]

    assert on_page() == (rounds, "") and len(rounds) == 15
    desk.config([bots[0] | {"disqualified": "late"}, *bots[1:]], SMALL, format="swiss", rounds=3)
    rows, note = on_page()
    assert rows == [row for row in rounds if row["bot"] != bots[0]["name"]] and "not ranked" in note


def test_a_long_swiss_keeps_the_rounds_of_its_best_bots(desk):
    desk.config(field(60), SMALL | {"max_ticks": 2}, format="swiss", rounds=200)
    assert "--table rounds` lists all" in desk.run("run").stdout
    table = page_data(desk)["tables"]["rounds"]
    assert collections.Counter(row["bot"] for row in rows_of(table)) == dict.fromkeys(
        range(50), 200
    )
    assert "the best 50 bots" in table["note"]


@pytest.mark.parametrize(
    "old, new, start",
    [
        ({"builtin": "random"}, {"builtin": "flood"}, "the edit helped"),
        ({"builtin": "flood"}, {"builtin": "random"}, "the edit hurt"),
        ({"builtin": "flood"}, {"builtin": "flood", "params": {"tail_cost": 1499}}, "too close"),
    ],
)
def test_an_edit_is_judged_by_the_error_of_its_gap(desk, old, new, start):
    for version in old, new:
        desk.config([{"name": "me"} | version, *builtins("greedy", "chaser")], SMALL, rounds=60)
        desk.run("run")
    edits = {row["bot"]: row["edit"] for row in standings(page_data(desk))}
    edit = edits.pop("me")
    assert edit.startswith(start) and set(edits.values()) == {None}
    assert f"me was edited; {edit.replace('±', '+-')}\n" in desk.run("rank").stdout

    # With the others as references, the two versions are neighbours, and so the lead is their gap.
    others = [bot | {"reference": True} for bot in builtins("greedy", "chaser")]
    desk.config([{"name": "me"} | new, *others], SMALL, rounds=60)
    desk.run("run")
    better = next(row for row in desk.json("rank", "--all") if row["rank"])
    assert f" {round(better['lead'])} ± {round(better['lead_error'])} Elo " in edit


def test_an_edit_is_not_judged_if_every_opponent_has_changed_too(desk):
    for room in 2, 3:
        bots = [{"name": name, "builtin": "flood", "params": {"room": room}} for name in "ab"]
        desk.config(bots, SMALL, rounds=5)
        desk.run("run")
    assert [row["edit"].split(":")[0] for row in standings(page_data(desk))] == ["not known"] * 2


@pytest.mark.parametrize("others", [3, 70])
def test_each_example_of_a_forfeit_can_be_watched(desk, others):
    fickle = desk.write("fickle.sh", "[ $((SNAKELADDER_SEED % 2)) = 0 ] && exit 1; kill -SEGV $$\n")
    bots = [*field(others), {"name": "fickle", "command": f"sh {fickle.name}"}]
    desk.config(bots, SMALL | {"max_ticks": 20}, format="random", rounds=8)
    desk.run("run")
    for words in [], ["--as", "fickle"]:
        data = page_data(desk, *words)
        replays = {replay["match_id"]: replay for replay in data["replays"]}
        notes = rows_of(data["forfeitNotes"])
        assert {note["cause"] for note in notes} == {"exit", "crash"}
        for note in notes:
            snake = replays[note["match_id"]]["snakes"][note["seat"]]
            assert (snake["bot"], snake["death"]) == ("fickle", note["cause"])


@pytest.mark.parametrize(
    "bots, scenarios, cut_by, limit",
    [(4, 170, "scenario", "first {} of 170 scenarios"), (170, 1, "bot", "best {} of 170 bots")],
)
def test_own_figures_have_a_cap_that_spares_an_authors_own(desk, bots, scenarios, cut_by, limit):
    figures = " ".join(f"m{number}={number}" for number in range(32))
    desk.write("bot.sh", f"echo ascii; echo stat: {figures} >&2; echo rrrrrr; cat > /dev/null\n")
    desk.config(
        [{"name": f"b{number}", "command": "sh bot.sh"} for number in range(bots)],
        {"width": 10, "height": 10, "max_ticks": 2},
        {"move_ms": 30_000},
        scenarios=[{"name": f"s{number}"} for number in range(scenarios)],
        format="random",
        rounds=1,
    )
    desk.run("run")
    every = desk.json("stats", "--table", "metrics")

    data = page_data(desk)
    names = [row["label"] for row in standings(data)]
    table = data["tables"]["metrics"]
    shown = [row | {"bot": names[row["bot"]]} for row in rows_of(table)]
    kept = {row[cut_by] for row in shown}
    assert 9000 < len(shown) <= 10_000 < len(every)
    assert shown == [row for row in every if row[cut_by] in kept]
    assert limit.format(len(kept)) in table["note"]

    own = page_data(desk, "--as", names[-1])["tables"]["metrics"]
    assert (len(own["rows"]), own["note"]) == (sum(row["bot"] == names[-1] for row in every), "")
