#pragma once

#include "runner/cli/board_options.hpp"
#include "runner/schedule/objective.hpp"
#include "runner/tournament/experiment.hpp"

namespace snakeladder {

// The options that `sprt`, `sweep` and `tune` share.
struct ExperimentOptions {
  // Declares --against, --config, --db and the limits. Each command declares the board's options.
  void declare(Parameters& parameters, std::string_view help_for_against);
  // Enters the sandbox, and prepares the candidates and then the opponents.
  std::unique_ptr<NamedBots> prepare_bots(const Config& config,
                                          std::vector<std::string> candidates);

  std::vector<std::string> opponents;
  std::optional<std::string> config_file;
  fs::path database;
  RunLimits limits;
  BoardOptions board;
};

void declare_objective(Parameters& parameters, Objective& objective);

// Throws std::invalid_argument if a scenario has only one player.
void require_opponents_at_every_table(const Config& config);

}  // namespace snakeladder
