"""What the tests of pages have in common."""


DB = "tournament.db"
SMALL = {"width": 14, "height": 14, "max_ticks": 150}


def field(count, prefix=""):
    kinds = ["flood", "greedy", "random", "chaser"]
    return [
        {"name": f"{prefix}{kinds[at % 4]}{at}", "builtin": kinds[at % 4]} for at in range(count)
    ]
