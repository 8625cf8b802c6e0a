#pragma once

#include <span>

#include "runner/base/table.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// A factor is a setting in which scenarios can differ: `players`, or a key of [board]. Each value
// that it takes is a level. The levels of a boolean are 0 and 1.
struct Factor {
  std::string_view name;
  bool is_boolean = false;

  int level_in(const Scenario& scenario) const;
  Value value_of(int level) const {
    return is_boolean ? Value(level != 0) : Value(std::int64_t{level});
  }
  // Gives the level as a config writes it, such as "apples=8".
  std::string describe(int level) const;
};

// The names of scenarios, and so their seeds, depend on this order.
std::span<const Factor> all_factors();

// Says how --by splits a table: by scenario, by the levels of a factor, or not at all.
struct Grouping {
  bool by_scenario = false;
  const Factor* factor = nullptr;
};

// Gives those of the names that a word after --scenario stands for, or none. That is the word
// itself if it is a name. Otherwise `open` stands for all of `open/...`, and `open/apples=8` for
// those of them that have this part.
std::vector<std::string> scenarios_called(std::string_view word,
                                          std::span<const std::string> names);
// Gives the end of a message about a word that stands for none of the names.
std::string suggest_scenario(std::string_view word, std::span<const std::string> names);

}  // namespace snakeladder
