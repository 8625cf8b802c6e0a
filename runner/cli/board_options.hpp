#pragma once

#include "runner/cli/subcommand.hpp"
#include "runner/config/config.hpp"

namespace snakeladder {

// The flags with which a command plays on another board than the config's.
class BoardOptions {
 public:
  // --scenario, --width and the other keys of [board].
  void declare(Parameters& parameters, bool several_scenarios);
  void declare_players(Parameters& parameters, std::string help);

  bool chooses_table() const { return players_ || !scenarios_.empty(); }
  // Leaves the config with the scenarios that were named, or else with all, changed by the flags.
  void apply(Config& config) const;
  // Likewise with only one: that which was named, or else the top level's board, for `players`
  // unless a flag gives their number.
  void apply_to_one(Config& config, int players) const;

 private:
  void change(Rules& rules, int& players) const;

  std::vector<std::string> scenarios_;
  std::optional<int> players_;
  std::optional<int> width_;
  std::optional<int> height_;
  std::optional<int> apples_;
  std::optional<int> start_length_;
  std::optional<int> max_ticks_;
  bool play_out_ = false;
};

// Throws std::invalid_argument if a scenario has only one player.
void require_opponents_at_every_table(const Config& config);

}  // namespace snakeladder
