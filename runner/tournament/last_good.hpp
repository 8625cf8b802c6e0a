#pragma once

#include "runner/bots/bot_builder.hpp"

namespace snakeladder {

// A resubmission that cannot play must not cost a team its place. This finds the version that plays
// on for it.
class LastGoodVersions {
 public:
  // This reads the database, so make it before that file is opened to write.
  LastGoodVersions(const Config& config, const fs::path& database);

  // Gives the bot's versions that the store still has. The one that last played in this database
  // comes first, and then the latest.
  std::vector<std::string> of(const BotSpec& spec) const;

  // Adds the bots that are not understood to the broken ones. Then it makes each broken bot ready
  // with its last good version, if it has one.
  void fall_back(BotBuilder::Field& field, const BotBuilder& builder) const;

  // Gives the bots whose present files ran out of time when they were last built.
  std::map<std::string, BuildFailure> with_hanging_builds() const;

 private:
  const Config& config_;
  TournamentPaths paths_;
  BotStore store_;
  // The keys of these two are the bots' names in the config.
  std::map<std::string, std::string> last_in_database_;
  std::map<std::string, BuildFailure> failures_;
};

// Gives the bots of the config that are not understood, and not disqualified.
std::map<std::string, BuildFailure> not_understood_in(const Config& config);

// `fate` says what becomes of a bot that has no version to play, as in "is left out".
void warn_of_broken(const std::string& name, const BotBuilder::Field& field, std::string_view fate);

}  // namespace snakeladder
