import csv
import io
import math

import pytest
from harness import builtins

HEADER = "match_id,bot,place"


def duels(*results):
    rows = [f"{at},{one},1\n{at},{other},{place}" for at, (one, other, place) in enumerate(results)]
    return "\n".join([HEADER, *rows]) + "\n"


CLEAN = duels(*[("é", "b", 2)] * 60, *[("é", "b", 1)] * 20, *[("b", "é", 2)] * 20)


def rank(desk, text, *flags):
    return desk.json("rank", desk.write("results.csv", text), *flags)


def test_the_known_gap_and_an_anchor(desk):
    first, second = rank(desk, CLEAN, "--prior", 0, "--anchor", "b=1500")
    assert (first["elo"], second["elo"], second["error"]) == (
        pytest.approx(1647.19, abs=0.005),
        1500,
        0,
    )
    assert [first[key] for key in ("rank", "bot", "matches", "wins", "draws")] == [
        1,
        "é",
        100,
        60,
        20,
    ]
    # By the delta method: the score's deviation is 0.4, so 173.7 * 0.04 / 0.21 * t(0.975, 99) * sqrt(100 / 99).
    assert first["error"] == pytest.approx(65.99, abs=0.01)


def reordered(text):
    rows = [line.split(",") for line in text.splitlines()]
    return "\n".join(
        f'"{place}", {bot} ,x,{match}'
        for match, bot, place in [rows[0], *sorted(rows[1:], key=lambda row: row[1])]
    )


SAVED = {
    "semicolons": CLEAN.replace(",", ";").encode(),
    "excel's unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows-1252 and cr": CLEAN.replace("\n", "\r").encode("cp1252"),
    "a title and empty rows": (
        "Results, 2026\n,,\n\n" + CLEAN.replace(HEADER, "Match ID,BOT,Place") + ",,\n\n"
    ).encode(),
    "other orders": reordered(CLEAN).encode(),
    "decimal commas": CLEAN.replace(",", ";").replace(";1\n", ";1,0\n").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_csv_as_people_save_it(desk, form):
    assert rank(desk, SAVED[form]) == rank(desk, CLEAN)


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("match_id,bot\n1,a\n", 1, "lacks place"),
        (f"{HEADER},Bot\n", 1, "twice"),
        (f"{HEADER}\n1,a,1\n1,b,first\n", 3, "first"),
        (f"{HEADER}\n1,a,1\n1,,2\n", 3, "bot is missing"),
        (f"{HEADER}\n1,a,1\n2,b,1\n1,a,2\n", 4, "twice"),
        (f"{HEADER}\n1,Smith, J,1\n", 2, "quotes"),
        (f'{HEADER}\n1,"a,1\n1,b,2\n', 2, "never closed"),
        (f"{HEADER},group_id\n1,a,1,1\n1,b,2,2\n", 3, "group_id"),
    ],
    ids=range(8),
)
def test_what_is_ambiguous_gets_its_line_and_cause(desk, text, line, cause):
    message = desk.refusal("rank", desk.write("r.csv", text))
    assert f"r.csv:{line}:" in message and cause in message


@pytest.mark.parametrize(
    "text, note",
    [
        (duels(*[("a", "b", 2)] * 50), ""),
        (duels(*[("a", "b", 1)] * 50), ""),
        (duels(("a", "b", 2)), "one group"),
        (f"{HEADER}\n1,a,1\n2,a,1\n", ""),
        (duels(("a", "b", 2), ("c", "d", 2)), "never met"),
        (HEADER, "no matches"),
    ],
    ids=range(6),
)
@pytest.mark.parametrize("prior", ["1000", "auto"])
def test_degenerate_results_give_finite_figures(desk, text, note, prior):
    assert all(
        math.isfinite(row["elo"] + row["error"]) for row in rank(desk, text, "--prior", prior)
    )
    assert note in desk.run("rank", "results.csv").stderr


def test_without_a_prior_a_perfect_score_is_explained(desk):
    assert "b never won or drew against a" in desk.refusal(
        "rank", desk.write("r.csv", duels(("a", "b", 2))), "--prior", 0
    )


def test_export_reads_back_and_names_stay_text(desk):
    names = ["=1+1", "'-x", 'a,"b";c', " <é> "]
    desk.config(
        [{"name": name, "builtin": "random"} for name in names],
        {"max_ticks": 200},
        players=3,
        rounds=8,
    )
    ranking = desk.json("run")
    exported = desk.run("export", "tournament.db").stdout
    rows = list(csv.DictReader(io.StringIO(exported)))
    assert {row["bot"] for row in rows} == {"'=1+1", "''-x", *names[2:]} and rows[0][
        "tournament"
    ] == "tournament.db"
    assert [tuple(row.values())[:-1] for row in desk.json("export", "tournament.db")] == desk.query(
        "SELECT * FROM results"
    )
    assert rank(desk, exported) == [pytest.approx(row, abs=1e-4) for row in ranking]
    joined = rank(desk, exported + exported.replace("tournament.db", "other.db"))
    assert [row["matches"] for row in joined] == [2 * row["matches"] for row in ranking]


def test_exclude_takes_a_bot_out_of_the_fit(desk):
    desk.config(builtins("random", "greedy", "flood", "chaser"), {"max_ticks": 100}, rounds=4)
    desk.run("run")
    desk.config(builtins("random", "greedy"), {"max_ticks": 100}, rounds=4)
    alone = desk.json("run", "--db", "alone.db")
    assert desk.json("rank", "tournament.db", "--exclude", "flood", "--exclude", "chaser") == alone
    assert '"flood"' in desk.refusal("rank", "tournament.db", "--exclude", "flod")


@pytest.mark.parametrize("other", ["Zoë", "zoë.", "zoe\u0308", "ｚｏë"])
def test_two_spellings_of_a_name_get_a_warning(desk, other):
    desk.write("r.csv", duels(("zoë", "蛇", 2), (other, "鼬", 2)))
    [warning] = [
        line for line in desk.run("rank", "r.csv").stderr.splitlines() if "spelled" in line
    ]
    assert "r.csv:4:" in warning
