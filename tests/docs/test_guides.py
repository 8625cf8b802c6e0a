"""The README and the guides work when they are followed from top to bottom."""

import csv
import json
import re
import shlex
import subprocess
import urllib.request

from harness import TIMEOUT
from markdown_pages import blocks_in, first_block, section_of, text_of
from services import Service
from uploads import zipped

# These options would play for minutes or days, so the tests put smaller ones in their place.
SHORTER = {
    r"--for \d+[hd]": "--matches 40",
    r"--budget \d+": "--budget 44",
    r"--elo1 \d+": r"\g<0> --matches 60",
}


class Reader:
    """Does what a page's blocks say.

    It runs each line of an `sh` block. It saves a block whose first line is a comment with a file's
    name, and applies a `diff` block. A `text` block shows lines that the last command must print.
    """

    def __init__(self, desk, statuses=None):
        self.desk = desk
        self.folder = desk.folder
        # The commands that are named here may end with these exit statuses, and the others with 0.
        self.statuses = statuses or {}
        self.printed = {}
        self.last_printed = ""
        self.service = Service(desk)
        desk.environment["PATH"] = f"{desk.program.parent}:{desk.environment['PATH']}"

    def follow(self, text):
        actions = {
            "sh": self.run_lines,
            "python": self.save,
            "cpp": self.save,
            "toml": self.save,
            "ini": self.save,
            "diff": self.apply,
            "text": self.expect,
        }
        for language, content in blocks_in(text):
            actions[language](content)

    def run_lines(self, lines):
        for line in lines.replace("&&\n", "&& ").splitlines():
            for command in line.split(" && "):
                self.run(command)

    def run(self, command):
        words = shlex.split(command, comments=True)
        name = words[1] if words[0] == "snakeladder" else words[0]
        if name == "cd":
            self.folder = (self.folder / words[1]).resolve()
        elif name == "systemctl":
            self.service.obey(words[2], self.folder / "league.service")
        elif name == "serve":
            self.printed[name] = self.fetch_served_page(words[1:])
        else:
            self.last_printed = self.run_in_shell(command, self.statuses.get(name, [0]))
            self.printed[name] = self.last_printed
        if name == "init":
            self.shorten_tournaments()

    def shorten_tournaments(self):
        for config in self.folder.glob("**/tournament.toml"):
            text = re.sub(r"(?m)^rounds = \d+", "rounds = 1", config.read_text())
            config.write_text(re.sub(r"(?m)^max_ticks = \d+", "max_ticks = 20", text))

    def run_in_shell(self, command, statuses):
        for option, shorter in SHORTER.items():
            command = re.sub(option, shorter, command)
        ended = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=self.desk.environment,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )
        assert ended.returncode in statuses, f"{command}\n{ended.stdout}{ended.stderr}"
        return ended.stdout

    def fetch_served_page(self, words):
        server = self.desk.start(*words, "--port", 0, cwd=self.folder)
        address = server.stdout.readline().strip()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(address, timeout=TIMEOUT) as answer:
            return answer.read().decode()

    def save(self, content):
        name = re.match(r"(?:#|//) (\S+)\n", content)[1]
        (self.folder / name).write_text(content)

    def apply(self, diff):
        header, *lines = diff.splitlines(keepends=True)
        file = self.folder / header.removeprefix("--- ").strip()
        old, new = ("".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
        assert file.read_text().count(old) == 1
        file.write_text(file.read_text().replace(old, new))

    def expect(self, shown):
        printed = self.last_printed.splitlines()
        missing = [line for line in shown.splitlines() if line and line not in printed]
        assert missing == [], self.last_printed


def write_uploads(desk):
    """Each bot lasts a move longer than the one before, and al's late upload lasts longest."""
    names = ["al", "bea", "cy", "dee", "eve", "flo"]
    uploads = {
        f"{name}_10{at}_200{at}_bot.sh": f"echo ascii; echo {'.' * at}"
        for at, name in enumerate(names)
    }
    desk.write("submissions.zip", zipped(uploads))
    desk.write("late/al_100_3000_bot-1.sh", "echo ascii; echo .......")


def test_the_readme_on_writing_a_bot_and_studying_strategies(desk):
    desk.environment["EDITOR"] = "sed -i s/10_000/20_000/"
    # `init` draws a seed, so the sequential test may end in any way.
    reader = Reader(desk, {"sprt": [0, 1, 4]})
    reader.follow(section_of("README.md", "Write a bot"))
    reader.follow(section_of("README.md", "Study strategies"))
    assert reader.printed["check"].startswith("python: ok")
    assert len(set(re.findall(r"python@(\w{12})", reader.printed["sprt"]))) == 2
    assert re.search(r"^hug ", reader.printed["tune"], re.MULTILINE)
    assert "flood:sprint=false" in reader.printed["sweep"]
    # Eight bots make 28 pairs, which play two matches of two rows each.
    assert len((reader.folder / "results.csv").read_text().splitlines()) == 1 + 28 * 2 * 2


def test_the_readme_on_running_a_contest(desk):
    write_uploads(desk)
    reader = Reader(desk, {"check": [1], "ladder": [0, 4]})
    reader.follow(section_of("README.md", "Run a contest or league"))
    assert len(list((reader.folder / "feedback").iterdir())) == 6
    assert desk.json("rank", "cup/tournament.db")[0]["bot"] == "flo"
    assert "</html>" in reader.printed["serve"]
    assert '"flo"' in (reader.folder / "cup.html").read_text()


def test_the_guide_to_writing_a_bot(desk):
    reader = Reader(desk)
    reader.follow(text_of("docs/guides/write-a-bot.md"))
    ranking = desk.json("rank", "mine/tournament.db")
    assert [row["bot"] for row in ranking] == ["greedy", "me", "random"]
    assert "moves differently" in reader.printed["replay"]
    assert re.search(r"^caution ", reader.printed["tune"], re.MULTILINE)


def test_the_page_on_the_engine_in_cpp(desk):
    reader = Reader(desk)
    reader.follow(text_of("docs/library.md"))
    first, _ = desk.json("match", "./ahead", "builtin:straight")
    assert first["place"] == 1 and first["apples"] > 0


def test_the_guide_to_contests(desk):
    write_uploads(desk)
    reader = Reader(desk, {"check": [1], "ladder": [0, 4]})
    reader.follow(text_of("docs/guides/run-a-contest.md"))
    assert len(list((desk.folder / "feedback").iterdir())) == 6
    assert "in seat 1" in reader.printed["replay"]
    champion = desk.json("rank", "final/tournament.db")[0]
    assert (champion["bot"], champion["reached"]) == ("al", "champion")
    assert "Winter cup" in (desk.folder / "final.html").read_text()
    assert "</html>" in reader.printed["serve"]


def test_the_guide_to_seasons(desk):
    write_uploads(desk)
    (desk.folder / "submissions.zip").rename(desk.folder / "week1.zip")
    moves = 'echo ascii; while read -r line; do [ -z "$line" ] && echo .; done'
    uploads = {"al_LATE_100_3000_bot-1.sh": moves, "bea_101_3001_bot-1.sh": "exit 1"}
    desk.write("week2.zip", zipped(uploads))
    reader = Reader(desk, {"check": [1], "add": [0, 1]})
    guide = text_of("docs/guides/run-a-season.md")
    reader.follow(guide)
    assert reader.service.starts == 2 and "change" in reader.printed["rank"]
    with open(reader.folder / "marks.csv") as marks:
        rows = {row["bot"]: row for row in csv.DictReader(marks)}
    assert len(rows) == 8 and rows["al"]["late"] == "true" and rows["al"]["score_vs_pass"] != ""
    assert desk.query(
        "SELECT bot FROM events WHERE event = 'new_version'", db="league/tournament.db"
    ) == [("al",)]
    [backup] = (block for _, block in blocks_in(guide) if "VACUUM INTO" in block)
    reader.run_lines(backup)
    assert desk.count(db="backup/tournament.db") == desk.count(db="league/tournament.db")
    assert len(list((reader.folder / "pages").iterdir())) == 8
    assert {"pass", "honours"}.isdisjoint(
        row["bot"] for row in desk.json("rank", "final/tournament.db")
    )


def test_the_guide_to_studying_strategies(desk):
    desk.write("tournament.toml", text_of("configs/examples/experiments.toml"))
    reader = Reader(desk)
    reader.follow(text_of("docs/guides/study-strategies.md"))
    rows = desk.json("rank", "tournament.db", "--scenario", "open")
    elo = {row["bot"]: row["elo"] for row in rows}
    assert 166 <= elo["flood"] - elo["hunter"] <= 168
    cycles = desk.run("stats", "--scenario", "open", "--table", "cycles").stdout
    assert "scores 66% or more" in cycles
    assert len(reader.printed["sqlite3"].splitlines()) == 5
    with open(desk.folder / "moves.jsonl") as moves:
        first = json.loads(next(moves))
    assert list(first) == list(json.loads(first_block("docs/export.md", "json")))
    # The page on ratings explains this tournament's ranking.
    assert desk.run("rank", "tournament.db").stdout == first_block("docs/ratings.md", "text")
