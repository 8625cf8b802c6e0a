"""A whole term, as its organiser would run it: 30 teams, and six weeks of uploads."""

import csv
import io
import re
import time

from harness import wait_until
from teams import rows_by_bot, stop
from uploads import zipped

SEED = 8675309123
CONFIG = f"""\
seed = {SEED}
rounds = 1
keep_logs = "losses"
board = {{ width = 64, height = 8, apples = 0, max_ticks = 200 }}
limits = {{ move_ms = 5000, startup_ms = 30000 }}

[[bot]]
name = "staff"
builtin = "straight"
reference = true
"""
TEAMS = [f"team{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"] + ["ann", "bo", "cy", "di"]

# Each bot goes straight on for its skill plus some luck, and then runs into itself.
SHELL_BOT = """\
echo "SECRET-{name}-" >&2
echo ascii
printf "%$(({skill} + SNAKELADDER_SEED % 30))s" | tr ' ' .
echo rdlurdlu
"""
C_BOT = """\
#include <stdio.h>
#include <stdlib.h>
int main(void) {{
  puts("ascii");
  for (int left = {skill} + atoi(getenv("SNAKELADDER_SEED")) % 30; left > 0; --left) putchar('.');
  puts("rdlurdlu");
}}
"""


class Course:
    def __init__(self, desk):
        self.desk = desk
        self.ladder = None
        self.week = 0
        self.log = desk.folder / "ladder.log"
        desk.write("tournament.toml", CONFIG)

    def upload(self, files, *options, status=0):
        """Enters a week's download. `files` maps each team to its file's name and content."""
        self.week += 1
        named = {
            f"{name}_{100 + TEAMS.index(name)}_{self.week}0{TEAMS.index(name):02}_{file}": content
            for name, (file, content) in files.items()
        }
        self.desk.write(f"week{self.week}.zip", zipped(named))
        return self.desk.run("add", f"week{self.week}.zip", *options, status=status).stderr

    def edit_config(self, old, new):
        config = self.desk.folder / "tournament.toml"
        assert config.read_text().count(old) == 1
        config.write_text(config.read_text().replace(old, new))

    def start(self):
        with self.log.open("a") as log:
            self.ladder = self.desk.start("ladder", "--stay", "--until-error", 400, stderr=log)
        self.desk.wait_for_matches()

    def events(self):
        rows = self.desk.json("rank", "--since", "1d")
        return {row["bot"]: [event["event"] for event in row["events"]] for row in rows}

    def wait_for(self, **last_events):
        """Returns the ranking once these teams have had these events, and the goal holds again."""

        def has_happened():
            time.sleep(0.3)
            events = self.events()
            return all(events.get(name, [])[-1:] == [last] for name, last in last_events.items())

        def is_settled():
            time.sleep(0.3)
            if not self.desk.json("status")["resting"]:
                return False
            rows = self.desk.json("rank")
            return all(
                row["elo"] is not None for row in rows if row["version"] and not row["disqualified"]
            )

        wait_until(has_happened, 200)
        wait_until(is_settled, 200)
        return rows_by_bot(self.desk.json("rank"))


def shell_bot(name, skill):
    return "bot.sh", SHELL_BOT.format(name=name, skill=skill)


def c_bot(skill):
    return "bot.c", C_BOT.format(skill=skill)


def test_a_season(desk):
    course = Course(desk)
    broken = "bot.c", "int main(void) { return undeclared_thing; }\n"

    # Week 1. ann leads by far, bo's code does not compile, and cy sends only a report.
    first = {name: shell_bot(name, 1 + at // 2) for at, name in enumerate(TEAMS)}
    said = course.upload(
        first | {"ann": c_bot(110), "bo": broken, "cy": ("report.pdf", "%PDF")}, status=None
    )
    assert "29 entered" in said and "1 not understood (cy)" in said
    desk.run("init", "kit", "--like", "tournament.toml")
    course.start()
    ranking = course.wait_for(ann="joined", bo="build_failed", cy="build_failed")
    assert len(ranking) == 31 and ranking["bo"]["rank"] is ranking["cy"]["rank"] is None
    good = ranking["ann"]["version"]

    # Week 2. bo and cy mend theirs, the leader's no longer builds, and di's quits at once.
    course.upload(
        {"bo": c_bot(75), "cy": shell_bot("cy", 5), "ann": broken, "di": ("bot.sh", "exit 3")}
    )
    ranking = course.wait_for(bo="joined", cy="joined", ann="build_failed", di="new_version")
    assert (ranking["ann"]["version"], ranking["ann"]["status"]) == (good, "build_failed")
    desk.run("check", "-o", "feedback", status=1)
    assert "undeclared_thing" in "".join(
        (desk.folder / "feedback/ann.txt").read_text().splitlines()[:3]
    )

    # Week 3. The machine loses its power, and a team takes another name.
    course.ladder.kill()
    course.ladder.wait()
    wait_until(lambda: not desk.json("status")["playing"])
    course.upload({"di": shell_bot("di", 8), "teama": shell_bot("teama", 40)})
    course.edit_config('name = "teamb"\n', 'name = "vipers"\nwas = "teamb"\n')
    before = ranking
    course.start()
    ranking = course.wait_for(vipers="renamed", di="new_version", teama="new_version")
    assert ranking["vipers"]["matches"] >= before["teamb"]["matches"] and "teamb" not in ranking
    assert ranking["ann"]["version"] == good

    # Week 4. Uploads must pass the check from now on, and one arrives damaged.
    damaged = "bot.zip", zipped({"bot.sh": shell_bot("teamd", 90)[1]})[:-30]
    uploads = {"bo": broken, "teamd": damaged, "teamb": shell_bot("teamb", 9), "teamc": c_bot(150)}
    said = course.upload(uploads, "--check", status=None)
    assert "damaged" in said and "undeclared_thing" in said
    before = ranking
    ranking = course.wait_for(teamc="new_version", vipers="new_version")
    assert all(ranking[name]["version"] == before[name]["version"] for name in ("bo", "teamd"))
    assert ranking["bo"]["status"] is None

    # Week 5. teamc has copied, and the disk is tidied while the ladder runs.
    course.edit_config('name = "teamc"\n', 'name = "teamc"\ndisqualified = "copied from ann"\n')
    course.wait_for(teamc="disqualified")
    assert desk.json("prune", "--keep", 1, "--replays", "0s")[0]["replays"] > 0
    course.upload({"teame": shell_bot("teame", 12)})
    course.wait_for(teame="new_version")

    # Week 6, after a planned restart.
    stop(course.ladder)
    course.start()
    course.upload({"teamf": shell_bot("teamf", 13)})
    course.wait_for(teamf="new_version")
    stop(course.ladder)
    assert course.events()["ann"] == ["joined", "build_failed"]

    # The marks have a row for every team, and all that played have met the reference.
    desk.run("run", "--skip-broken")
    sheet = desk.run("stats", "--table", "entries", "--format", "csv").stdout
    marks = rows_by_bot(csv.DictReader(io.StringIO(sheet)))
    assert set(marks) == set(TEAMS) - {"teamb"} | {"vipers", "staff"}
    assert {name for name, row in marks.items() if row["score_vs_staff"] == ""} == {
        "staff",
        "teamc",
    }
    assert marks["bo"]["status"] == "refused" and "undeclared_thing" in marks["bo"]["reason"]
    assert (marks["ann"]["status"], marks["teamc"]["status"]) == ("build_failed", "disqualified")

    # No author is given the seed, a path of this machine, or another team's stderr.
    desk.run("report", "--each", "pages")
    given = [*desk.folder.glob("pages/*"), *desk.folder.glob("feedback/*")]
    given += [file for file in desk.folder.glob("kit/**/*") if file.is_file()]
    assert len(given) > 62
    for file in given:
        text = file.read_text()
        own = {"vipers": "teamb"}.get(file.stem, file.stem)
        assert set(re.findall(r"SECRET-(\w+)-", text)) <= {own}, file
        assert str(SEED) not in text and str(desk.folder) not in text, file
    assert "SECRET-teamb-" in (desk.folder / "pages/vipers.html").read_text()

    desk.run("init", "final", "--top", 4)
    # A final draws a seed of its own, and snakes collide by luck, so its order is not certain.
    final = rows_by_bot(desk.json("run", "final/tournament.toml", "--matches", 60))
    assert len(final) == 4 and "bo" in final and final["ann"]["version"] == good
    assert {"staff", "teamc"}.isdisjoint(final)
