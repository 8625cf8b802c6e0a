#pragma once

#include "runner/config/config.hpp"
#include "runner/match/contestant.hpp"

namespace snakeladder {

// Puts the bots in the order that the config's format wants for a stage. Stored ids depend on it.
Entrants roster_of(const Config& config, std::span<const Contestant> bots);

}  // namespace snakeladder
