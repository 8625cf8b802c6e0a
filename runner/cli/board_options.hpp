#pragma once

#include <map>

#include "runner/cli/parameters.hpp"
#include "runner/config/config.hpp"

namespace snakeladder {

// These flags let a command play on another board than the config's, or with another time limit.
class BoardOptions {
 public:
  // Declares --scenario, --move-ms, and a flag for each key of [board].
  void declare(Parameters& parameters, bool several_scenarios);
  void declare_players(Parameters& parameters, std::string_view help);

  bool chooses_table() const { return players_ || !scenarios_.empty(); }
  // Leaves the config with the scenarios that were named, or else with all, changed by the flags.
  void apply(Config& config) const;
  // Leaves the config with one scenario, changed by the flags. That is the one that was named, or
  // else the top level's board for this many players.
  void apply_to_one(Config& config, int players) const;
  // Does the part of apply() that holds whatever the board is.
  void apply_time_limit(Config& config) const;
  // Gives the rules as the flags for the keys of [board] change them.
  Rules changed(Rules rules) const;

 private:
  void change(Rules& rules, int& players) const;

  std::vector<std::string> scenarios_;
  std::optional<int> players_;
  std::optional<int> move_ms_;
  std::map<std::string, std::optional<int>> fields_;  // It has an entry for each key of [board].
};

}  // namespace snakeladder
