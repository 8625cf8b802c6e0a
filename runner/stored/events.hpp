#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Says what happened to the bots between two states of one registry. The events have no time yet.
std::vector<BotEvent> events_between(const Registry& before, const Registry& after);

// Runs work that changes who plays, and stores the events that follow. Call it in a transaction.
void noting_events(Database& database, const std::function<void()>& work);

}  // namespace snakeladder
