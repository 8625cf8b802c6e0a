"""What the tests of pages have in common."""

import pytest

DB = "tournament.db"
SMALL = {"width": 14, "height": 14, "max_ticks": 150}
HOSTILE = '</script><img src=x onerror="alert(1)">/*code*/&#'
NAMES = "#leaderboard td:nth-child(2) > span > a"
CHARTED = """return Chart.getChart(document.querySelector(arguments[0] + ' canvas')).data.datasets
    .map((set) => [set.label, set.data.map((point) => point.y)])"""

WAYS = [f"{name} {source}" for name in ("chromium", "firefox") for source in ("file", "served")]
every_way = pytest.mark.parametrize("way", WAYS)


def field(count, prefix=""):
    kinds = ["flood", "greedy", "random", "chaser"]
    return [
        {"name": f"{prefix}{kinds[at % 4]}{at}", "builtin": kinds[at % 4]} for at in range(count)
    ]
