#pragma once

#include "runner/config/config.hpp"

namespace snakeladder {

// Gives the bot of the config that has given up this name, going by the store. It may return null.
const BotSpec* renamed_bot(const Config& config, std::string_view old_name);

// Finds a bot of the config by any name that it has had. It may return null. The config holds at
// most one earlier name of a bot, so the store is asked for the others.
const BotSpec* find_bot_by_any_name(const Config& config, std::string_view name);

}  // namespace snakeladder
