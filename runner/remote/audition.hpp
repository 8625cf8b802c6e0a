#pragma once

#include "runner/match/contestant.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// An audition is a match of a few ticks against built-in bots. It shows whether a machine has all
// that a bot needs in order to play.
//
// A machine is blamed only if the bot fails each of its auditions there, and passes each on the
// runner's machine. So a bot that fails by chance blames a machine once in 1,000 times at most.
constexpr int auditions_for_a_verdict = 5;

// Plays one audition. Says how the bot failed, or gives "" if it did not forfeit.
std::string failure_in_audition(const Contestant& bot, const Scenario& scenario,
                                const Limits& limits, const Sandbox& sandbox);

}  // namespace snakeladder
