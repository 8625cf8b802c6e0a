#pragma once

#include "runner/match/connection.hpp"
#include "runner/match/contestant.hpp"
#include "runner/match/resumption.hpp"

namespace snakeladder {

// Where a worker's matches run.
struct WorkerContext {
  Launcher& launcher;
  int cores = 1;             // that its bots can use
  int load = 1;              // bots in play for each core of the machine
  IdleBots* idle = nullptr;  // without these, no bot is kept
};

// What is known of a bot's process after it has ended.
struct ProcessReport {
  Duration processor_time{};
  std::string last_errors;  // kept only after a forfeit
  std::optional<Forfeit> forfeit;
  // Of a kept bot: why it was not `ready`, and why a process could not go on to this match.
  std::optional<Forfeit> unready;
  std::optional<Restart> started_again;
  std::vector<Metric> metrics;
  std::unique_ptr<BotLog> log;  // null if it wrote nothing, or no logs are kept
};

// One bot process in one match: its pipes, its clock and its limits. A kept bot's process may
// come from the worker's idle ones, and go back to them.
class ExternalBot {
 public:
  // A kept bot has move_ms to say that it is ready, and at least this.
  static constexpr int least_ready_ms = 250;

  // `afresh`: in a new process, even if there is an idle one.
  ExternalBot(const Contestant& contestant, std::uint32_t seed, const MatchSettings& settings,
              const WorkerContext& worker, Tap* tap, bool afresh);

  bool sees_ferret() const { return contestant_.sees_ferret; }
  // Whether its first board can be sent.
  bool awaits_first_board() const {
    return connection_.moves().encoding() && !(resumption_ && resumption_->is_settling());
  }
  // Call it as that board is sent. Returns what goes before the board's size: for a kept bot, the
  // line that begins a match.
  std::string open_match();
  // Why a process that had played before must make way for a new one, if it must.
  std::optional<Restart> restart() const {
    return resumption_ ? resumption_->restart() : std::nullopt;
  }
  Connection& connection() { return connection_; }

  // Starts the clock for this tick.
  void ask(int tick, Clock::time_point now);
  // Whether its order for this tick is still open.
  bool thinking() const { return !forfeit_ && (!move_ || overdue_); }
  bool move_is_awaited() const { return thinking() && !overdue_; }
  // What to wait for, as Connection::awaited gives it.
  std::array<pollfd, 3> awaited() const;
  void collect(bool read_pipe);
  // Valid once it is no longer thinking.
  Order order(Command current) const;

  // When look() or collect() has work to do, even if its pipes stay silent.
  Clock::time_point next_news() const;
  // Enforces the limits that are due. `others_are_slow` lets it be paused if it has moved.
  void look(Clock::time_point now, bool others_are_slow);
  // Whether it has used up the grace in which nothing is measured.
  bool slow() const { return slow_ && thinking(); }

  // Its first move is about to be played, so it cannot be started again.
  void commit_to_process() { resumption_.reset(); }

  // Its match is over. A kept bot then thinks until it is ready; any other is being killed.
  void leave(Clock::time_point now);
  // Throws if it did not have all the files that it was promised.
  ProcessReport end();

 private:
  void follow_resumption(bool may_have_news);
  Clock::time_point next_look() const;
  void stop_clock();
  void check_memory(Clock::time_point now);
  void time_out_if_overdue(ForfeitReason reason);
  void judge_overdue();
  void give_up(ForfeitReason reason, std::int64_t figure, std::int64_t limit);
  void explain_silence();
  void explain_failure(const Ending& ending, bool scratch_is_full, bool disk_is_full);
  MoveClock::Reading reading(Clock::time_point begun) const;
  void report_move_time();
  bool needs_baseline(int tick, Duration last_tick);
  void wake(Clock::time_point now);

  const Contestant& contestant_;
  const MatchSettings& settings_;
  const Limits& limits_;
  int move_ms_;
  Duration reserve_;  // what is left of it
  std::uint32_t seed_;
  IdleBots* idle_;  // null unless it is to be kept
  bool confined_;
  int cores_;
  Tap* tap_;
  bool timed_;  // for the tap, which wants each move's time
  std::unique_ptr<BotProcess> process_;
  bool resumed_;
  Child& child_;
  Census& census_;
  Duration time_before_;  // that it used in earlier matches
  Connection connection_;
  MoveClock clock_;
  std::optional<Resumption> resumption_;  // in the first tick of a resumed process
  int tick_ = 0;
  Clock::time_point began_at_ = Clock::now();
  Clock::time_point asked_at_;
  Clock::time_point next_pause_look_;
  std::optional<char> move_;
  std::optional<Forfeit> forfeit_;
  // A timeout that waits to see whether the host has stalled. The other bots play on meanwhile.
  struct Overdue {
    ForfeitReason reason;
    Clock::time_point judged_at;
  };
  std::optional<Overdue> overdue_;
  bool leaving_ = false;  // then a forfeit only means that it is not kept
  bool slow_ = false;
  bool paused_ = false;
  bool watched_ = false;  // its processor time is read before each board
  Duration time_at_baseline_{};
  int tick_of_baseline_ = 0;
};

}  // namespace snakeladder
