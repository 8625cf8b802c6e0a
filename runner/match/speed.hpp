#pragma once

#include <string>

#include "runner/settings/match_settings.hpp"

namespace snakeladder {

// Times a fixed workload on as many threads as there are workers, up to the number of cores. That
// takes about a fifth of a second. The result is work per second of processor time, which is what
// the bots' clock charges. A speed of 1 is that of a core of an ordinary server.
//
// It starts threads, so it must not be called before the sandbox's namespaces are entered.
double measure_speed(int workers);

// Gives the factor by which a machine's time limits are stretched. It is never below 1, and it is
// exactly 1 unless the machine is slower than the yardstick by more than noise.
double slowdown_of(double speed, double yardstick);

// Says why a machine with this slowdown must not play. It is empty if the machine may.
std::string why_too_slow(double slowdown);

// Measures this machine, sets `limits.slowdown` to suit, and returns the speed. A reference_speed
// in the limits replaces the yardstick. Throws std::runtime_error if the machine is too slow.
double adapt_to_this_machine(Limits& limits, int workers, double yardstick);

}  // namespace snakeladder
