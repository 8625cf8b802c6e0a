#pragma once

#include "runner/bots/bot_builder.hpp"
#include "runner/tournament/field.hpp"
#include "runner/tournament/locked_settings.hpp"

namespace snakeladder {

// Throws std::invalid_argument, naming the broken bots, if too few are ready to fill a table.
void require_ready_bots(int needed, const BotBuilder::Field& field);

// Opens or makes the file for a command that plays. It is migrated only if its settings fit.
Database open_to_play(const Config& config, const fs::path& file, Database::Journal journal,
                      std::string_view command);

// A database that is open for playing, with the config's bots frozen and entered.
struct OpenTournament {
  Database database;
  BotBuilder::Field field;
};

struct OpeningSteps {
  // This builds the bots, and throws if those that are ready will not do. It is called before a
  // database is made.
  std::function<BotBuilder::Field()> prepare;
  // This is called in the transaction that enters the bots.
  std::function<void(Database&, const BotBuilder::Field&)> add_stage;
};

// `run` and `ladder` begin with this. It freezes the bots, and makes the database if need be.
OpenTournament open_tournament(const Config& config, const fs::path& file,
                               const BotBuilder& builder, Database::Journal journal,
                               const OpeningSteps& steps);

}  // namespace snakeladder
