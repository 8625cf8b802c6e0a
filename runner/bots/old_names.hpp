#pragma once

#include "runner/config/config.hpp"

namespace snakeladder {

// Finds a bot of the config by any name that it has had. It may return null. The config holds at
// most one earlier name of a bot, so the store is asked for the others.
const BotSpec* find_bot_by_any_name(const Config& config, std::string_view name);

// A newcomer with a renamed bot's old name must never play that bot's code as its own. So call this
// before reading a bot's history.
void leave_old_versions_to_their_bot(const Config& config, const BotSpec& bot);

}  // namespace snakeladder
