#pragma once

#include "runner/match/connection.hpp"
#include "runner/match/contestant.hpp"
#include "runner/match/forfeit.hpp"

namespace snakeladder {

// Where a worker's matches run.
struct WorkerContext {
  Launcher& launcher;
  int cores = 1;  // that its bots can use
  int load = 1;   // bots in play for each core of the machine
};

// What is known of a bot's process after it has ended.
struct ProcessReport {
  Duration processor_time{};
  std::string last_errors;  // kept only after a forfeit
  std::optional<Forfeit> forfeit;
  std::vector<Metric> metrics;
  std::unique_ptr<BotLog> log;  // null if it wrote nothing, or no logs are kept
};

// One bot process in one match: its pipes, its clock and its limits.
class ExternalBot {
 public:
  ExternalBot(const Contestant& contestant, std::uint32_t seed, const MatchSettings& settings,
              const WorkerContext& worker, Tap* tap);

  bool sees_ferret() const { return contestant_.sees_ferret; }
  Connection& connection() { return connection_; }

  // Starts the clock for this tick.
  void ask(int tick, Clock::time_point now);
  // Whether it has neither moved nor forfeited in this tick.
  bool thinking() const { return !move_ && !forfeit_; }
  void collect(bool read_pipe);
  // Valid once it is no longer thinking.
  Order order(Command current) const;

  Clock::time_point next_look() const;
  // Enforces the limits that are due. `others_are_slow` lets it be paused if it has moved.
  void look(Clock::time_point now, bool others_are_slow);
  // Whether it has used up the grace in which nothing is measured.
  bool slow() const { return slow_ && thinking(); }

  void ask_to_end() { child_->ask_to_end(); }
  // Throws std::system_error if it did not have all the files that it was promised.
  ProcessReport end();

 private:
  void give_up(ForfeitReason reason, std::int64_t figure, std::int64_t limit);
  void time_out(ForfeitReason reason);
  void explain_silence();
  void explain_failure(const Ending& ending, bool scratch_is_full, bool disk_is_short);
  MoveClock::Reading reading() const;
  void report_move_time();
  bool needs_baseline(int tick, Duration last_tick);
  void check_memory(Clock::time_point now);

  const Contestant& contestant_;
  const Limits& limits_;
  bool confined_;
  int cores_;
  Tap* tap_;
  bool timed_;  // for the tap, which wants each move's time
  std::uint64_t roots_identity_;
  std::unique_ptr<Child> child_;
  Connection connection_;
  Census census_;
  MoveClock clock_;
  int tick_ = 0;
  Clock::time_point asked_at_;
  Clock::time_point next_memory_look_;
  Clock::time_point next_memory_measure_;
  Duration memory_safe_until_{};  // in its processor time
  Clock::time_point next_pause_look_;
  std::optional<char> move_;
  std::optional<Forfeit> forfeit_;
  bool slow_ = false;
  bool paused_ = false;
  bool watched_ = false;  // its processor time is read before each board
  Duration time_at_baseline_{};
  int tick_of_baseline_ = 0;
};

}  // namespace snakeladder
