#pragma once

#include "runner/match/connection.hpp"
#include "runner/match/contestant.hpp"

namespace snakeladder {

// Where a worker's matches run.
struct Venue {
  Launcher& launcher;
  int cores = 1;  // that its bots can use
  int load = 1;   // bots in play for each core of the machine
};

// What is known of a bot's process after it has ended.
struct Epilogue {
  Duration processor_time{};
  std::string last_errors;  // kept only after a forfeit
  std::string how;          // the forfeit in a few words
};

// One bot process in one match: its pipes, its clock and its limits.
class ExternalBot {
 public:
  ExternalBot(const Contestant& contestant, std::uint32_t seed, const MatchSettings& settings,
              const Venue& venue, Tap* tap);

  bool sees_ferret() const { return sees_ferret_; }
  Connection& connection() { return connection_; }

  // Starts the clock for this tick.
  void ask(int tick, Clock::time_point now);
  // Whether it has neither moved nor forfeited in this tick.
  bool thinking() const { return !move_ && forfeit_ == Death::none; }
  void collect(bool read_pipe);
  // Valid once it is no longer thinking.
  Order order(Command current) const;

  Clock::time_point next_look() const;
  // Enforces the limits that are due. `others_are_slow` lets it be paused if it has moved.
  void look(Clock::time_point now, bool others_are_slow);
  // Whether it has used up the grace in which nothing is measured.
  bool slow() const { return slow_ && thinking(); }

  void ask_to_end() { child_->ask_to_end(); }
  Epilogue end();

 private:
  void give_up(Death cause, std::string how);
  void explain_silence();
  bool needs_baseline(int tick, Duration last_tick);
  void check_memory(Clock::time_point now);

  const Limits& limits_;
  bool sees_ferret_;
  bool confined_;
  int cores_;
  Tap* tap_;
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
  Death forfeit_ = Death::none;
  std::string how_;
  bool slow_ = false;
  bool paused_ = false;
  bool watched_ = false;  // its processor time is read before each board
  Duration time_at_baseline_{};
  int tick_of_baseline_ = 0;
};

}  // namespace snakeladder
