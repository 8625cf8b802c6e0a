#pragma once

#include "runner/config/config.hpp"
#include "runner/match/contestant.hpp"

namespace snakeladder {

struct Findings {
  std::vector<std::string> problems;
  std::vector<std::string> remarks;
};

// Plays the bot a few times against a built-in one, and says in plain words what is wrong.
Findings check_bot(const Contestant& contestant, const Config& config, const Sandbox& sandbox);

}  // namespace snakeladder
