#pragma once

#include "runner/bots/bot_store.hpp"

namespace snakeladder {

// Finds bots' versions without building them. These throw BrokenBot.
class VersionFinder {
 public:
  VersionFinder(const BotStore& store, const TournamentPaths& paths)
      : store_(store), paths_(paths) {}

  // Gives the version that a bot of the config would play as.
  std::string current(const BotSpec& spec) const;
  // Gives that version too, or an empty text for a bot that is broken.
  std::string current_if_whole(const BotSpec& spec) const;
  // Gives the bot's `read` list. For a bot with `from`, that is the stored one.
  std::vector<std::string> read_paths(const BotSpec& spec) const;
  // Gives the version that NAME@prev or NAME@VERSION means. The first digits of a version suffice.
  std::string stored(std::string_view word) const;
  // Gives the names that the bot has had in the store, the latest last.
  std::vector<std::string> earlier_names(const BotSpec& spec) const;
  // Gives the versions of the bot before the @, under all its names. The latest is last, and there
  // may be gaps.
  std::vector<std::string> history(std::string_view word) const;
  // Gives the stored build that `from` names, with the bot's own options over the stored ones.
  Variant variant_from(const BotSpec& spec) const;

 private:
  const BotSpec* bot_in(std::string_view word) const;

  const BotStore& store_;
  const TournamentPaths& paths_;
};

}  // namespace snakeladder
