#include "runner/tournament/seed.hpp"

#include "runner/bots/bot_store.hpp"
#include "runner/tournament/locked_settings.hpp"

namespace snakeladder {

fs::path settle_seed(Config& config, std::span<const fs::path> databases) {
  if (config.gives_seed) {
    return config.file;
  }
  for (const fs::path& database : databases) {
    const bool is_taken = take_seed_from(database, config);
    if (is_taken) {
      return database;
    }
  }
  const BotStore store(config.store());
  config.seed = store.seed();
  return store.seed_file();
}

bool take_seed_from(const fs::path& database, Config& config) {
  const std::optional<Database> used = config.gives_seed ? std::nullopt : read_if_used(database);
  if (used) {
    config.seed = TournamentSettings::of(*used).seed;
  }
  return used.has_value();
}

}  // namespace snakeladder
