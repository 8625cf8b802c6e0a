#pragma once

#include <string>

#include "engine/state.hpp"

namespace snakeladder {

// A state's tick and scores are at most this, which leaves an int room to count on.
constexpr int greatest_count = 1'000'000'000;

// Throws std::invalid_argument for a setting of the board that is out of its range. The message
// names it after `prefix`.
void check_rules(const Rules& rules, const std::string& prefix = "");

// Throws std::invalid_argument for a state that breaks the rules. The message names the place as
// the state's JSON does, such as state.snakes[1].body[3]. A Game can go on from any state that
// passes, whether or not real play could have led to it.
void check_state(const State& state);

}  // namespace snakeladder
