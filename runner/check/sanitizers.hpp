#pragma once

#include "runner/check/recording.hpp"
#include "runner/config/config.hpp"

namespace snakeladder {

// Quotes the first fault that a sanitizer has found. The end of the stderr would not show it.
std::optional<std::string> sanitizers_finding(std::string_view errors);

// If the sandbox is what stopped the bot's sanitizer, this says why, and how to run the bot.
std::optional<std::string> explain_sanitizer(const Recording& recording,
                                             const Contestant& contestant, const Config& config,
                                             const Sandbox& sandbox);

}  // namespace snakeladder
