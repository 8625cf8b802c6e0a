#pragma once

#include "runner/config/config.hpp"

namespace snakeladder {

// Finds a bot of the config by any name that it has had. It may return null. The config holds at
// most one earlier name of a bot, so the store is asked for the others.
const BotSpec* find_bot_by_any_name(const Config& config, std::string_view name);

// Says whether the store knows the name as one that another bot of the config has given up.
bool was_given_up_by_another(const Config& config, std::string_view name, const BotSpec& bot);

}  // namespace snakeladder
