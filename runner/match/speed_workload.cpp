#include "runner/match/speed_workload.hpp"

#include "engine/random.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t table_entries = std::size_t{1} << 16U;
constexpr int searches_in_round = 600;
constexpr unsigned board_side = 32;
constexpr unsigned board_cells = board_side * board_side;

}  // namespace

SpeedWorkload::SpeedWorkload() : table_(table_entries) {}

// Each search floods a board whose walls follow from the table, and changes the table as it goes.
// Flattening keeps the linker from choosing another file's copy of a function that is used here.
[[gnu::flatten]] void SpeedWorkload::play_round() {
  for (int search = 0; search < searches_in_round; ++search) {
    bool seen[board_cells] = {true};
    unsigned queue[board_cells] = {0};
    unsigned queued = 1;
    for (unsigned next = 0; next < queued; ++next) {
      for (const unsigned step : {1U, board_side, board_cells - 1, board_cells - board_side}) {
        const unsigned cell = (queue[next] + step) % board_cells;
        if (seen[cell]) {
          continue;
        }
        seen[cell] = true;
        position_ = scramble(position_ + cell);
        std::uint32_t& entry = table_[position_ % table_entries];
        entry += static_cast<std::uint32_t>(position_ >> 32U);
        if (entry % 4 != 0) {
          queue[queued++] = cell;
        }
      }
    }
  }
}

}  // namespace snakeladder
