#pragma once

#include "runner/check/bot_check.hpp"

namespace snakeladder {

// Reads a bot's stderr for things that the sandbox kept from it. Adds advice for each, with the
// config key that would allow it.
void explain_refusals(std::string_view errors, const Contestant& contestant, const Config& config,
                      const Sandbox& sandbox, Findings& findings);

}  // namespace snakeladder
