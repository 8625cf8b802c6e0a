#pragma once

#include "runner/tournament/sitting.hpp"

namespace snakeladder {

// Plays, choosing opponents by rating, until a limit or an interrupt. Returns the database.
Database play_ladder(const Config& config, const fs::path& file, const Effort& effort);

}  // namespace snakeladder
