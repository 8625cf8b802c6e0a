#pragma once

#include "runner/config/config.hpp"

// These write the parts of a config. Each text ends with a newline.
namespace snakeladder {

// Gives a line such as `name = "alice"`.
std::string key_line(std::string_view key, const std::string& value);
std::string rank_by_line(const RankBy& rank_by);
std::string commented_out(std::string_view lines);

// Each of these starts with an empty line.
std::string board_section(const Rules& rules);
// It has the limits that hold in a match, which are those that a database stores.
std::string limits_section(const Limits& limits);
std::string scenario_section(const Scenario& scenario);

}  // namespace snakeladder
