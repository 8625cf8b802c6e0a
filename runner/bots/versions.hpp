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
  // Gives the version that NAME@prev, NAME@VERSION or NAME@git/REF means. The first digits of a
  // version suffice. The version of a git revision need not be in the store yet.
  std::string stored(std::string_view word) const;
  // Gives the names that the bot has had in the store.
  std::vector<std::string> earlier_names(const BotSpec& spec) const;
  // Gives the versions of the bot before the @, under all its names. The latest is last, and there
  // may be gaps.
  std::vector<std::string> history(std::string_view word) const;
  // Gives the versions that were taken from git for the bot before the @, under all its names.
  GitOrigins git_origins(std::string_view word) const;
  // Gives the stored build that `from` names, with the bot's own options over the stored ones.
  Variant variant_from(const BotSpec& spec) const;

 private:
  // What a version is made of. It may still lack the contents of its `read` paths.
  struct Makings {
    Manifest manifest;
    Variant variant;
  };

  Makings makings_of_files(const BotSpec& spec, const fs::path& stand_in) const;
  Makings makings_named(std::string_view word) const;
  std::string version_of(const Makings& makings) const;
  const BotSpec* bot_in(std::string_view word) const;
  std::vector<std::string> all_names(std::string_view word) const;
  bool was_anothers(const std::string& name, std::string_view word) const;

  const BotStore& store_;
  const TournamentPaths& paths_;
};

// Appends those versions from git that are not among the others.
std::vector<std::string> with_versions_from_git(std::vector<std::string> versions,
                                                const GitOrigins& origins);

}  // namespace snakeladder
