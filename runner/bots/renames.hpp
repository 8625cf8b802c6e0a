#pragma once

#include "runner/bots/inventory.hpp"

namespace snakeladder {

// The store files versions and refusals under bots' names, and `was` may leave the config after one
// run. So these move a renamed bot's to its new name, and clear its old name for a newcomer.

void follow_rename(const BotSpec& bot, const TournamentPaths& paths);
// This includes the bots that cannot play. It is due whenever a database takes the config's names.
void follow_renames(const TournamentPaths& paths);

}  // namespace snakeladder
