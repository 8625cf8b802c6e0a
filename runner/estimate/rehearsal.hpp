#pragma once

#include "runner/base/clocks.hpp"
#include "runner/schedule/match_queue.hpp"
#include "runner/tournament/preview.hpp"

namespace snakeladder {

// How much play there is. All three figures are infinite if it has no end in sight.
struct Extent {
  double matches = 0;
  double worker_seconds = 0;  // This is the sum of the matches' times.
  double seconds = 0;
};

// Runs a real scheduler on a made-up clock, with made-up matches. So it meets the same waits, the
// same idle workers and the same end as real play would.
class Rehearsal {
 public:
  struct Setup {
    std::int64_t workers = 1;
    double write_seconds = 0;  // Matches cannot follow each other faster than this.
    double most_matches = INFINITY;
    double last_start = INFINITY;  // in seconds
    // After so many matches, the rest is worked out from the pace so far.
    std::int64_t matches_to_rehearse = 0;
    // Fills in the results of a match, and returns its time in seconds.
    std::function<double(const Rotation&, MatchRecord&)> play;
  };
  Rehearsal(const Preview& preview, Setup setup) : preview_(preview), setup_(std::move(setup)) {}

  // Call it once. `planned` is the number of matches to play, if that is known. It is infinite for
  // a scheduler that never ends, and otherwise the scheduler's own forecast is used.
  Extent play(Scheduler& scheduler, std::optional<double> planned);

  Clock::time_point now() const;
  // Gives the matches that have ended, in the order of their ids. They are kept only for a
  // scheduler that needs results.
  const std::vector<MatchRecord>& results();

 private:
  void start(const Rotation& rotation);
  Extent with_rest(double matches_left) const;

  const Preview& preview_;
  Setup setup_;
  double now_ = 0;
  Extent extent_;
  std::multimap<double, MatchRecord> in_play_;  // The key is the time at which each ends.
  std::vector<MatchRecord> results_;
};

}  // namespace snakeladder
