#include "runner/bots/previous_in_store.hpp"

#include <fmt/format.h>

#include "runner/bots/versions.hpp"
#include "runner/stored/previous_version.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {

PreviousInStore previous_in_store_of(const Database& database) {
  return [config_file = config_file_of(database),
          database_file = database.path()](const std::string& name) -> std::string {
    if (std::error_code none; !fs::is_regular_file(config_file, none)) {
      return {};
    }
    try {
      const Config config = load_config(config_file, Need::settings);
      const TournamentPaths paths(config, database_file);
      const BotStore store(config.store());
      return VersionFinder(store, paths).stored(fmt::format("{}@{}", name, previous_word));
    } catch (const std::exception&) {
      // A command that plays would fail in the same way, so the word has no second meaning.
      return {};
    }
  };
}

}  // namespace snakeladder
