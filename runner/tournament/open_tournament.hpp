#pragma once

#include "runner/bots/bot_builder.hpp"
#include "runner/tournament/field.hpp"
#include "runner/tournament/locked_settings.hpp"

namespace snakeladder {

// Opens or makes the file for a command that plays. It is migrated only if its settings fit.
Database open_to_play(const Config& config, const fs::path& file, Database::Journal journal,
                      std::string_view command);

// A database that is open for playing, with the config's bots frozen and entered.
struct OpenTournament {
  Database database;
  BotBuilder::Field field;
};

struct OpeningSteps {
  // Throws if the bots that are ready will not do. Nothing has been made then.
  std::function<void(const BotBuilder::Field&)> accept;
  // Called in the transaction that enters them.
  std::function<void(const Database&, const BotBuilder::Field&)> add_stage;
};

// What `run` and `ladder` begin with: freezes the bots, and makes the database if need be.
OpenTournament open_tournament(const Config& config, const fs::path& file,
                               const BotBuilder& builder, Database::Journal journal,
                               const OpeningSteps& steps);

}  // namespace snakeladder
