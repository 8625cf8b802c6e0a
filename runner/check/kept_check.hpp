#pragma once

#include "runner/check/bot_check.hpp"

namespace snakeladder {

// Plays several matches with one process of a bot with keep_alive, and adds what goes wrong between
// them. The bot must be able to play one match.
void check_kept_bot(const Contestant& contestant, const MatchSettings& settings, Launcher& launcher,
                    Findings& findings);

}  // namespace snakeladder
