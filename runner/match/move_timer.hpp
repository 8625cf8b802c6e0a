#pragma once

#include "runner/match/tap.hpp"
#include "runner/settings/match_settings.hpp"
#include "runner/values/forfeit.hpp"

namespace snakeladder {

// Holds one bot to its time limits for one match. A MoveClock works out what a move is charged.
// This class gives each move its budget, spends the reserve, and judges whether time has run out.
class MoveTimer {
 public:
  // A kept bot has move_ms to say that it is ready, and at least this.
  static constexpr int least_ready_ms = 250;

  // `move_ms` is scaled to this machine already. `cores` and `load` are as for MoveClock. The tap
  // may be null.
  MoveTimer(Census& census, const Limits& limits, int move_ms, int cores, int load, Tap* tap);

  void start_move(int tick, bool is_first, Clock::time_point now);
  // Gives the tick of the last move that was started.
  int tick() const { return tick_; }
  // Starts the time in which a kept bot must answer `end` with `ready`.
  void start_wait_for_ready(Clock::time_point now);

  // Tells the tap what the move that has just come was charged, if the tap wants to know.
  void report_move();
  // Tells whether the move that has just come could be late. If so, take a census and call stop().
  bool could_be_late() const { return clock_.measuring() && clock_.could_be_overdue(Clock::now()); }

  // The next three return the timeout, if the bot has lost on time. The first two need a census
  // that was begun at `now`.
  std::optional<Forfeit> stop(Clock::time_point now);
  // This is for a bot that has not moved yet. `was_blocked` says that it may have waited on a pipe.
  std::optional<Forfeit> look(Clock::time_point now, bool was_blocked);
  std::optional<Forfeit> give_verdict();

  // The host may have stalled, which shows only a little later. So on such a host, a timeout waits
  // until next_look() for its verdict. The other bots play on meanwhile.
  bool awaits_verdict() const { return suspected_.has_value(); }
  Clock::time_point next_look() const { return suspected_ ? verdict_at_ : clock_.next_look(); }
  // Tells whether this move has used up the grace in which nothing is measured.
  bool is_past_grace() const { return is_past_grace_; }

  // Adds to a forfeit what this move has been charged so far.
  Forfeit with_charge(Forfeit forfeit) const;

 private:
  bool needs_baseline(Duration last_tick) const;
  void take_baseline();
  MoveClock::Reading reading(Clock::time_point begun) const;
  std::optional<Forfeit> time_out_if_overdue(ForfeitReason reason);
  Forfeit timeout(ForfeitReason reason) const;

  Census& census_;
  Duration startup_budget_;
  Duration move_budget_;
  Duration ready_budget_;
  Duration reserve_left_;
  int cores_;
  Tap* timing_tap_;  // null unless it wants each move's time
  MoveClock clock_;

  int tick_ = 0;
  Clock::time_point started_at_;
  bool is_past_grace_ = false;
  std::optional<ForfeitReason> suspected_;
  Clock::time_point verdict_at_;

  bool always_needs_baseline_;
  std::optional<Duration> time_at_baseline_;
};

}  // namespace snakeladder
