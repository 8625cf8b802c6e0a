#pragma once

#include "runner/config/config.hpp"

namespace snakeladder {

// Gives a config without `seed` the one to play on. That is the seed of the first of these
// databases that holds or awaits matches, or else the store's, which is drawn at its first use.
// Returns the file that holds the seed. Call it before any of the databases is opened.
fs::path settle_seed(Config& config, std::span<const fs::path> databases);

inline fs::path settle_seed(Config& config, const fs::path& database) {
  return settle_seed(config, std::span(&database, 1));
}

// Gives a config without `seed` that of the database, and returns whether there was one to give. It
// draws and stores nothing.
bool take_seed_from(const fs::path& database, Config& config);

}  // namespace snakeladder
