// A starter bot: it goes for the nearest apple, but keeps room to live in.
// Change `worth` first. Log to std::cerr only: stdout is for the handshake and the moves.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace {

struct Param {
  const char* name;
  const char* variable;
  double value;
};

// The config's params take the place of these, so `sweep` and `tune` can try other values.
// The free cells that it wants within reach, in its own lengths.
Param room{"room", "SNAKELADDER_PARAM_ROOM", 2};
// The cost of a cell that another head can enter, in steps to an apple.
Param caution{"caution", "SNAKELADDER_PARAM_CAUTION", 100};
// The gain for each taken cell beside it.
Param hug{"hug", "SNAKELADDER_PARAM_HUG", 0};

// From its variables, and then from the line that begins a match, if there is one.
void read_params(const std::string& line) {
  for (Param* param : {&room, &caution, &hug}) {
    const std::string mark = std::string(" ") + param->name + "=";
    const std::size_t at = line.find(mark);
    if (const char* text =
            at != std::string::npos ? &line[at + mark.size()] : std::getenv(param->variable)) {
      param->value = std::strtod(text, nullptr);
    }
  }
}

// A way is an index into this. Adding 2 turns it round.
constexpr std::string_view moves = "rdlu";
constexpr std::string_view necks = "#7=19|3";
constexpr std::string_view pieces = "#7=19|3+q-ze:c";
// The sides of its cell that each piece of a snake connects.
constexpr std::array<std::string_view, 7> sides{"rdlu", "rd", "rl", "ru", "ld", "du", "lu"};

bool has(std::string_view text, char letter) { return text.find(letter) != std::string_view::npos; }

// Cells are numbered row by row. The edges wrap round.
struct Board {
  int width = 0;
  std::string cells;

  int area() const { return static_cast<int>(cells.size()); }
  bool is_free(int cell) const { return has(".$", cells[cell]); }

  int beside(int cell, int way) const {
    const int x = cell % width;
    return way % 2 == 0 ? cell - x + (x + width + 1 - way) % width
                        : (cell + area() + (2 - way) * width) % area();
  }

  bool connects(int cell, int way) const {
    return has(pieces, cells[cell]) &&
           has(sides[pieces.find(cells[cell]) % sides.size()], moves[way % 4]);
  }

  // The cells of the snake with this head, head first.
  std::vector<int> snake_at(int head) const {
    int way = 0;
    while (!has(necks, cells[beside(head, way)]) || !connects(beside(head, way), way + 2)) {
      ++way;
    }
    std::vector<int> body{head};
    while (connects(beside(body.back(), way), way + 2)) {
      body.push_back(beside(body.back(), way));
      if (!connects(body.back(), way)) {
        way = (way + (connects(body.back(), way + 1) ? 1 : 3)) % 4;
      }
    }
    return body;
  }

  // The free cells within reach, up to `enough`, and the steps to an apple.
  std::pair<int, int> explore(int start, std::size_t enough) const {
    std::vector<int> steps(cells.size(), -1);
    std::vector<int> queue{start};
    steps[start] = 0;
    int to_apple = area();
    for (std::size_t at = 0; at < queue.size() && (to_apple == area() || queue.size() < enough);
         ++at) {
      const int cell = queue[at];
      if (cells[cell] == '$') {
        to_apple = std::min(to_apple, steps[cell]);
      }
      for (int way = 0; way < 4; ++way) {
        if (const int near = beside(cell, way); is_free(near) && steps[near] < 0) {
          steps[near] = steps[cell] + 1;
          queue.push_back(near);
        }
      }
    }
    return {static_cast<int>(std::min(queue.size(), enough)), to_apple};
  }
};

// How good it is to step into a free cell.
double worth(const Board& board, int cell, int length) {
  const int enough = std::max(1, static_cast<int>(room.value * length));
  const auto [free_cells, to_apple] = board.explore(cell, enough);
  int taken = 0;
  bool contested = false;
  for (int way = 0; way < 4; ++way) {
    taken += board.is_free(board.beside(cell, way)) ? 0 : 1;
    contested = contested || board.cells[board.beside(cell, way)] == 'O';
  }
  const double cramped = 10'000.0 * (enough - free_cells);
  return hug.value * taken - (contested ? caution.value : 0) - cramped - to_apple;
}

char choose(const Board& board) {
  const std::vector<int> body = board.snake_at(static_cast<int>(board.cells.find('0')));
  char best_move = '.';
  double best_worth = std::numeric_limits<double>::lowest();
  for (int way = 0; way < 4; ++way) {
    if (const int cell = board.beside(body.front(), way); board.is_free(cell)) {
      if (const auto value = worth(board, cell, static_cast<int>(body.size()));
          value > best_worth) {
        best_worth = value;
        best_move = moves[way];
      }
    }
  }
  return best_move;
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  std::cout << "ascii\n" << std::flush;
  read_params("");
  Board board;
  for (std::string line; std::getline(std::cin, line);) {
    // With keep_alive, each match comes between a line `match ...` and a line `end`.
    if (line.rfind("match ", 0) == 0) {
      read_params(line);
    } else if (line == "end") {
      board = Board();
      std::cout << "ready\n" << std::flush;
    } else if (board.width == 0) {
      board.width = std::stoi(line);
      std::getline(std::cin, line);  // the height, which the rows show too
    } else if (line.empty()) {
      std::cout << choose(board) << std::flush;
      board.cells.clear();
    } else if (line.rfind("ferret ", 0) != 0) {
      board.cells += line;
    }
  }
}
