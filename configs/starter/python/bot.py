"""A starter bot: it goes for the nearest apple, but keeps room to live in.

Change `worth` first. Print to stderr only: stdout is for the handshake and the moves.
"""

import os
import sys

# The config's params take the place of these, so `sweep` and `tune` can try other values.
PARAMS = {
    "room": 2.0,  # the free cells that it wants within reach, in its own lengths
    "caution": 100.0,  # the cost of a cell that another head can enter, in steps to an apple
    "hug": 0.0,  # the gain for each taken cell beside it
}

OPPOSITE = {"r": "l", "d": "u", "l": "r", "u": "d"}
NECKS = "#7=19|3"
# The sides of its cell that each piece of a snake connects.
SIDES = {
    **dict(zip(NECKS, ["rdlu", "rd", "rl", "ru", "ld", "du", "lu"])),
    **dict(zip("+q-ze:c", ["rdlu", "rd", "rl", "ru", "ld", "du", "lu"])),
}


class Board:
    """Cells are numbered row by row. The edges wrap round."""

    def __init__(self, width: int, height: int) -> None:
        self.cells = ""
        self.beside = [
            {
                "r": y * width + (x + 1) % width,
                "d": (y + 1) % height * width + x,
                "l": y * width + (x - 1) % width,
                "u": (y - 1) % height * width + x,
            }
            for y in range(height)
            for x in range(width)
        ]
        self.neighbours = [tuple(ways.values()) for ways in self.beside]

    def is_free(self, cell: int) -> bool:
        return self.cells[cell] in ".$"

    def joins(self, cell: int, way: str) -> bool:
        return OPPOSITE[way] in SIDES.get(self.cells[self.beside[cell][way]], "")

    def snake_at(self, head: int) -> list[int]:
        """The cells of the snake with this head, head first."""
        way = next(
            way
            for way, cell in self.beside[head].items()
            if self.cells[cell] in NECKS and self.joins(head, way)
        )
        body = [head]
        while self.joins(body[-1], way):
            body.append(self.beside[body[-1]][way])
            sides = SIDES[self.cells[body[-1]]]
            if way not in sides:
                way = sides.replace(OPPOSITE[way], "")
        return body

    def explore(self, start: int, enough: int) -> tuple[int, int]:
        """The free cells within reach, up to `enough`, and the steps to an apple."""
        cells, neighbours = self.cells, self.neighbours
        seen, edge, steps = {start}, [start], 0
        to_apple = 0 if cells[start] == "$" else None
        while edge and (to_apple is None or len(seen) < enough):
            last, edge, steps = edge, [], steps + 1
            for cell in last:
                for near in neighbours[cell]:
                    if near not in seen and cells[near] in ".$":
                        seen.add(near)
                        edge.append(near)
                        if to_apple is None and cells[near] == "$":
                            to_apple = steps
        return min(len(seen), enough), len(cells) if to_apple is None else to_apple


def worth(board: Board, cell: int, length: int) -> float:
    """How good it is to step into a free cell."""
    enough = max(1, int(PARAMS["room"] * length))
    room, to_apple = board.explore(cell, enough)
    around = [board.cells[near] for near in board.beside[cell].values()]
    taken = sum(near not in ".$" for near in around)
    cramped = 10_000 * (enough - room)
    return PARAMS["hug"] * taken - PARAMS["caution"] * ("O" in around) - cramped - to_apple


def choose(board: Board) -> str:
    body = board.snake_at(board.cells.index("0"))
    ahead = board.beside[body[0]]
    ways = [way for way, cell in ahead.items() if board.is_free(cell)]
    return max(ways, key=lambda way: worth(board, ahead[way], len(body)), default=".")


def main() -> None:
    for name in PARAMS:
        PARAMS[name] = float(os.environ.get(f"SNAKELADDER_PARAM_{name.upper()}", PARAMS[name]))
    print("ascii", flush=True)
    board = None
    rows: list[str] = []
    for line in sys.stdin:
        # With keep_alive, each match comes between a line `match ...` and a line `end`.
        if line.startswith("match "):
            given = dict(word.split("=", 1) for word in line.split()[1:])
            PARAMS.update({name: float(given[name]) for name in PARAMS if name in given})
        elif line == "end\n":
            board = None
            print("ready", flush=True)
        elif board is None:
            board = Board(int(line), int(input()))
        elif line == "\n":
            board.cells = "".join(rows)
            rows.clear()
            print(choose(board), flush=True)
        elif not line.startswith("ferret "):
            rows.append(line.strip())


if __name__ == "__main__":
    main()
