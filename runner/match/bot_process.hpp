#pragma once

#include "engine/frame.hpp"
#include "runner/match/contestant.hpp"
#include "runner/match/forfeit.hpp"
#include "runner/match/move_clock.hpp"
#include "runner/match/pipe_alarm.hpp"

namespace snakeladder {

// A running bot, with what is known of it across its matches: one, unless it is kept alive.
class BotProcess {
 public:
  BotProcess(std::unique_ptr<Child> started, const Limits& limits, bool confined);

  // Enforces the limits on memory and processes, if that is due, by a census that was just taken.
  // Gives no times.
  std::optional<Forfeit> check_memory(Clock::time_point now);
  Clock::time_point next_memory_look() const { return next_memory_look_; }

  // These are for a kept bot.
  void note_first_move();
  // After a match. Takes its census. False if it has passed a limit, or has used up half the room
  // that it had after its first move: a leak would otherwise cost it a later one.
  bool is_fit_to_keep(Clock::time_point now, Duration match_took);
  std::int64_t bytes_held() const { return bytes_held_; }

  std::unique_ptr<Child> child;
  Census census;
  PipeAlarm errors_alarm;
  std::uint64_t roots_identity = 0;  // see NeededFiles
  std::optional<Encoding> encoding;  // once it has ended a match

 private:
  struct Holdings {
    std::int64_t bytes;
    int threads;
    int descriptors;
  };
  Holdings measure_holdings();

  Allowance allowance_;
  bool confined_;
  Clock::time_point next_memory_look_;
  Clock::time_point next_memory_measure_;
  Duration memory_safe_until_{};  // in its processor time
  Clock::time_point next_whole_census_;
  std::int64_t bytes_held_ = 0;
  std::optional<Holdings> after_first_move_;
};

}  // namespace snakeladder
