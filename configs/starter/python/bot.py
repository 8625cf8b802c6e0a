"""A starter bot: it goes for the nearest apple, but keeps room to live in.

Change `worth` first. Print to stderr only: stdout is for the handshake and the moves.
"""

import sys
from collections import deque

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
        steps = {start: 0}
        queue = deque([start])
        to_apple = None
        while queue and (to_apple is None or len(steps) < enough):
            cell = queue.popleft()
            if to_apple is None and self.cells[cell] == "$":
                to_apple = steps[cell]
            for near in self.beside[cell].values():
                if near not in steps and self.is_free(near):
                    steps[near] = steps[cell] + 1
                    queue.append(near)
        return min(len(steps), enough), len(self.cells) if to_apple is None else to_apple


def worth(board: Board, cell: int, length: int) -> tuple[int, bool, int]:
    """How good it is to step into a free cell. The first part counts most."""
    room, to_apple = board.explore(cell, enough=2 * length)
    contested = any(board.cells[near] == "O" for near in board.beside[cell].values())
    return room, not contested, -to_apple


def choose(board: Board) -> str:
    body = board.snake_at(board.cells.index("0"))
    ahead = board.beside[body[0]]
    ways = [way for way, cell in ahead.items() if board.is_free(cell)]
    return max(ways, key=lambda way: worth(board, ahead[way], len(body)), default=".")


def main() -> None:
    print("ascii", flush=True)
    board = Board(int(input()), int(input()))
    rows: list[str] = []
    for line in sys.stdin:
        if line == "\n":
            board.cells = "".join(rows)
            rows.clear()
            print(choose(board), flush=True)
        elif not line.startswith("ferret "):
            rows.append(line.strip())


if __name__ == "__main__":
    main()
