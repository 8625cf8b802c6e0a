#pragma once

#include "runner/bots/inventory.hpp"

namespace snakeladder {

// The store files versions and refusals under bots' names, and `was` may leave the config after one
// run. So the store must follow a rename too.

// Copies a renamed bot's history to its new name, or clears its old name for a newcomer.
void follow_rename_in_history(const BotSpec& bot, const TournamentPaths& paths);
// Does that for all bots, also those that cannot play, and moves their refusals. That cannot be
// undone, so call it only once a database has taken the config's names.
void follow_renames(const TournamentPaths& paths);

}  // namespace snakeladder
