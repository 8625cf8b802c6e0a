#pragma once

#include "runner/config/config.hpp"
#include "runner/match/contestant.hpp"

namespace snakeladder {

struct Findings {
  std::vector<std::string> problems;
  std::vector<std::string> remarks;
  // These problems are for the organiser alone. A bot chooses the paths that they are about, so
  // they would tell its author which files there are.
  std::vector<std::string> refused_paths{};
  std::string build_log{};  // It is kept only if the build failed.
};

// Plays the bot a few times against a built-in one, and says in plain words what is wrong.
Findings check_bot(const Contestant& contestant, const Config& config, const Sandbox& sandbox);

}  // namespace snakeladder
