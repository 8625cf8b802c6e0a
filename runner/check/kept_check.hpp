#pragma once

#include "runner/check/bot_check.hpp"

namespace snakeladder {

// For a bot with keep_alive that can play one match: plays several with one process, and adds what
// goes wrong between them.
void check_kept_bot(const Contestant& contestant, const MatchSettings& settings, Launcher& launcher,
                    Findings& findings);

}  // namespace snakeladder
