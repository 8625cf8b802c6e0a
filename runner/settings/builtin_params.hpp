#pragma once

#include "engine/bots/bot.hpp"
#include "runner/base/params.hpp"

namespace snakeladder {

// The parameters that a built-in bot declares, with their usual values.
Params default_params(Builtin builtin);

// Throws std::invalid_argument for a parameter that it lacks, or a value that it cannot take.
std::shared_ptr<const BuiltinSettings> settings_for(Builtin builtin, const Params& params);

}  // namespace snakeladder
