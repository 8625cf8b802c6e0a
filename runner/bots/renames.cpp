#include "runner/bots/renames.hpp"

#include "runner/bots/old_names.hpp"
#include "runner/bots/upload_records.hpp"
#include "runner/bots/versions.hpp"

namespace snakeladder {

void follow_rename_in_history(const BotSpec& bot, const TournamentPaths& paths) {
  const Config& config = *paths.whole_config;
  const BotStore store(config.store());
  if (was_given_up_by_another(config, bot.name, bot)) {
    store.free_name(bot.name);
  }
  if (!bot.was.empty()) {
    const VersionFinder finder(store, paths);
    store.take_over_history(bot.name, finder.history(bot.name), finder.earlier_names(bot));
  }
}

void follow_renames(const TournamentPaths& paths) {
  const Config& config = *paths.whole_config;
  const BotStore store(config.store());
  for (const BotSpec& bot : config.all_bots()) {
    UploadRecords(config).take_over(bot.name, VersionFinder(store, paths).earlier_names(bot));
    follow_rename_in_history(bot, paths);
  }
}

}  // namespace snakeladder
