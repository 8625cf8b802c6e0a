#pragma once

#include "runner/bots/bot_store.hpp"

namespace snakeladder {

// Finds bots' versions without building them. These throw BrokenBot.
class VersionFinder {
 public:
  VersionFinder(const BotStore& store, const TournamentPaths& paths)
      : store_(store), paths_(paths) {}

  // What a bot of the config is now.
  std::string current(const BotSpec& spec) const;
  // Empty instead, if it is broken.
  std::string current_if_whole(const BotSpec& spec) const;
  // Its `read` list, which for a bot with `from` is the stored one.
  std::vector<std::string> read_paths(const BotSpec& spec) const;
  // For NAME@VERSION, with the first digits of a version, and for NAME@prev.
  std::string stored(std::string_view word) const;
  // Gives the names that the bot has had in the store, the latest last.
  std::vector<std::string> earlier_names(const BotSpec& spec) const;
  // Gives the versions of the bot before the @, under all its names. The latest is last, and there
  // may be gaps.
  std::vector<std::string> history(std::string_view word) const;
  // For a bot with `from`: the stored build, with the bot's own options over the stored ones.
  Variant variant_from(const BotSpec& spec) const;

 private:
  const BotSpec* bot_in(std::string_view word) const;

  const BotStore& store_;
  const TournamentPaths& paths_;
};

}  // namespace snakeladder
