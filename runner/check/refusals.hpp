#pragma once

#include "runner/config/config.hpp"

namespace snakeladder {

// Reads a bot's stderr for things that the sandbox kept from it. Returns advice for each, with the
// config key that would allow it.
std::vector<std::string> explain_refusals(std::string_view errors, const Contestant& contestant,
                                          const Config& config, const Sandbox& sandbox);

}  // namespace snakeladder
