#include "runner/bots/version_in_store.hpp"

#include "runner/base/strings.hpp"
#include "runner/bots/versions.hpp"
#include "runner/stored/settings.hpp"
#include "runner/stored/version_word.hpp"

namespace snakeladder {

VersionInStore version_in_store_of(const Database& database) {
  return [config_file = config_file_of(database),
          database_file = database.path()](const std::string& word) -> std::string {
    if (std::error_code none; !fs::is_regular_file(config_file, none)) {
      return {};
    }
    try {
      const Config config = load_config(config_file, Need::settings);
      const TournamentPaths paths(config, database_file);
      const BotStore store(config.store());
      return VersionFinder(store, paths).stored(word);
    } catch (const std::exception& error) {
      if (git_ref_in(word)) {
        refuse("{}: {}", word, error.what());
      }
      // A command that plays would fail in the same way, so the word has no second meaning.
      return {};
    }
  };
}

}  // namespace snakeladder
