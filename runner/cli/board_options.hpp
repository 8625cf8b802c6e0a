#pragma once

#include <map>

#include "runner/cli/parameters.hpp"
#include "runner/config/config.hpp"

namespace snakeladder {

// These flags let a command play on another board than the config's.
class BoardOptions {
 public:
  // Declares --scenario, and a flag for each key of [board].
  void declare(Parameters& parameters, bool several_scenarios);
  void declare_players(Parameters& parameters, std::string_view help);

  bool chooses_table() const { return players_ || !scenarios_.empty(); }
  // Leaves the config with the scenarios that were named, or else with all, changed by the flags.
  void apply(Config& config) const;
  // Leaves the config with one scenario, changed by the flags. That is the one that was named, or
  // else the top level's board for this many players.
  void apply_to_one(Config& config, int players) const;

 private:
  void change(Rules& rules, int& players) const;

  std::vector<std::string> scenarios_;
  std::optional<int> players_;
  std::map<std::string, std::optional<int>> fields_;  // It has an entry for each key of [board].
};

}  // namespace snakeladder
