#pragma once

#include "engine/rules.hpp"

namespace snakeladder {

// One setting of the board. Configs, flags, stored settings and pages all use this name for it.
struct BoardField {
  const char* name;
  const char* help;
  std::int64_t least = 0;  // these two do not apply to a boolean
  std::int64_t most = 0;
};

// Calls visit(field, value) for each setting, with a reference to the int or bool in `rules`. The
// names of stored files depend on this order.
template <typename SomeRules, typename Visit>
void for_each_board_field(SomeRules& rules, Visit visit) {
  visit(BoardField{"width", "The board's width in cells", min_side, max_side}, rules.width);
  visit(BoardField{"height", "The board's height in cells", min_side, max_side}, rules.height);
  visit(BoardField{"apples", "How many apples are kept on the board", 0,
                   std::int64_t{max_side} * max_side},
        rules.apples);
  visit(BoardField{"start_length", "Each snake's length at the start", min_snake_length, max_side},
        rules.start_length);
  visit(BoardField{"max_ticks", "A match ends after so many ticks", 1, max_ticks_limit},
        rules.max_ticks);
  visit(BoardField{"play_out", "The last snake plays on alone"}, rules.play_out);
}

}  // namespace snakeladder
