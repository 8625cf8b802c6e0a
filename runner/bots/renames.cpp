#include "runner/bots/renames.hpp"

#include "runner/bots/old_names.hpp"
#include "runner/bots/upload_records.hpp"
#include "runner/bots/versions.hpp"

namespace snakeladder {

void follow_rename(const BotSpec& bot, const TournamentPaths& paths) {
  const Config& config = *paths.whole_config;
  const BotStore store(config.store());
  if (was_given_up_by_another(config, bot.name, bot)) {
    store.free_name(bot.name);
  }
  if (bot.was.empty()) {
    return;
  }
  const VersionFinder finder(store, paths);
  const std::vector<std::string> earlier_names = finder.earlier_names(bot);
  UploadRecords(config).take_over(bot.name, earlier_names);
  store.take_over_history(bot.name, finder.history(bot.name), earlier_names);
}

void follow_renames(const TournamentPaths& paths) {
  for (const BotSpec& bot : paths.whole_config->all_bots()) {
    follow_rename(bot, paths);
  }
}

}  // namespace snakeladder
