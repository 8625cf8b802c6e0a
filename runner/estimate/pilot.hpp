#pragma once

#include "runner/schedule/scheduler.hpp"
#include "runner/tournament/preview.hpp"

namespace snakeladder {

// A pilot is a few seconds of real play, from which longer play is forecast. This is one of its
// matches.
struct PilotMatch {
  // If the match was cut short, this has only its group, its scenario, its ticks and its entrants.
  MatchRecord record;
  // It held its worker for so long, apart from starting kept bots.
  double seconds = 0;
  // This is how long it took to start kept bots, which later matches need not do.
  double warm_up_seconds = 0;
  // This is known only for a match that was cut short.
  std::optional<double> seconds_per_tick{};
};

struct Pilot {
  std::vector<PilotMatch> matches;  // Those of a group lie together, in the order of its rotations.
  int workers = 1;
  // The database's writer needs so long for each match.
  double write_seconds = 0;
};

struct PilotLimits {
  int workers = 1;
  // If the results matter too, the pilot goes on when the mean time of a match is known.
  bool needs_results = false;
  double seconds = 20;  // Matches that are still in play then are cut short.
};

// Plays matches of these groups on this machine, and at least one. It stores nothing, and throws
// Interrupted if the user stops it.
Pilot play_pilot(const Preview& preview, const Sandbox& sandbox, std::vector<Group> groups,
                 const PilotLimits& limits);

}  // namespace snakeladder
