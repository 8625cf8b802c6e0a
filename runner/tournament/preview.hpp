#pragma once

#include "runner/bots/bot_builder.hpp"
#include "runner/schedule/contest.hpp"
#include "runner/schedule/plan.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// A tournament as it would be once a command had entered these bots. It changes no file.
struct Preview {
  // Throws std::invalid_argument if the database would refuse the config.
  Preview(const Config& of_config, const fs::path& file, std::vector<Contestant> with_bots);

  // The first is for a config that is no contest, and the second for one that is.
  Plan plan() const;
  ContestSetup contest() const;
  // Counts the matches that `run` would play.
  std::int64_t missing_matches(Shard shard) const;
  // Gives the database, or none if no match is stored.
  std::vector<const Database*> databases() const;

  const Config& config;
  std::vector<Contestant> bots;  // Each has the entrant that it would get.
  std::optional<Database> database;
  std::vector<Entrant> entrants;  // These are the stored ones and the new ones, by id.
  std::vector<StageRecord> stages;
  Numbering numbering;
  std::vector<Scenario> scenarios;  // These are the config's, with their ids.
};

// Gives the config's bots with nothing but their names and versions, so that none need be built.
std::vector<Contestant> unbuilt_bots(const Config& config, const fs::path& file);

// Builds the config's bots, but leaves the store's history of their names as it is.
BotBuilder::Field build_for_preview(const Config& config, const BotBuilder& builder);

}  // namespace snakeladder
