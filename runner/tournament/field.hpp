#pragma once

#include "runner/bots/bot_builder.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// These put a config's bots into a database. All but the first are called in a transaction.

// A renamed bot keeps the seeds of the name that it first played under, in new versions too.
void keep_seed_names(std::span<Contestant> bots, std::span<const Entrant> entrants);

// Gives the contestant its entrant.
void enter_contestant(Database& database, Contestant& contestant);

// Enters the contestants, and lists them as the config's, with its broken and sidelined bots.
void enter_field(Database& database, BotBuilder::Field& field, const Config& config);

// Stores the config's rulings, and gives each bot of the field that has been renamed its new name.
// Returns the old and the new name of each such contestant.
std::vector<std::pair<std::string, std::string>> follow_rulings(Database& database,
                                                                BotBuilder::Field& field,
                                                                const Config& config);

}  // namespace snakeladder
