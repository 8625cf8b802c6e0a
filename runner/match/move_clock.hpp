#pragma once

#include <algorithm>
#include <optional>

#include "runner/base/clocks.hpp"
#include "runner/sandbox/census.hpp"

namespace snakeladder {

// Charges a bot for the processor time and the sleep of one move, but not for waiting its turn on
// a loaded machine. It learns these by looking at the bot's processes now and then, and only if
// the bot has not answered within a short grace, so a quick bot costs nothing.
class MoveClock {
 public:
  // The bot can use `cores` at once, and `load` bots are in play for each of the machine's cores.
  // With `closely`, the clock looks every millisecond, so that short moves too are measured well.
  MoveClock(int cores, int load, bool closely = false)
      : cores_(cores), load_(load), closely_(closely) {}

  // The move is charged from `baseline`, the bot's processor time now. Without one, it is charged
  // from the first look. It may pass its budget by the `reserve`.
  void start(Clock::time_point now, Duration budget, const ProcessorTime* baseline,
             Duration reserve = {});

  bool measuring() const { return measuring_; }
  Clock::time_point next_look() const { return next_look_; }

  // What a fresh census says.
  struct Reading {
    ProcessorTime time;
    std::optional<Census::Queueing> asleep{};  // nothing if any of its threads is runnable
    bool lost_time = false;
    // The reading took this long. On a loaded machine, the runner may be held up in the middle of
    // it.
    Duration took{};
  };
  // Charges a bot that has still not answered, by a reading that was begun `now`. `waited_for_us`
  // says that it may have been blocked on one of its pipes since the last look.
  void look(const Reading& reading, Clock::time_point now, bool waited_for_us);

  // Whether enough time has passed since the last look that an answer needs another count.
  bool could_be_overdue(Clock::time_point now) const;
  // Takes the count of a bot whose answer was found `now`.
  void stop(const ProcessorTime& time, Clock::time_point now);

  // Lets this move take so much longer, in place of any earlier allowance.
  void allow_for(Duration stall) { allowance_ = stall; }
  bool overdue() const;
  Duration limit() const { return budget_ + reserve_; }
  Duration drawn_from_reserve() const {
    return std::clamp(charged() - budget_ - allowance_, Duration(), reserve_);
  }
  Duration worked() const { return worked_; }
  Duration slept() const { return slept_; }
  Duration charged() const { return worked_ + slept_; }

 private:
  Duration usual_interval() const;
  std::optional<Duration> own_part_of_interval();
  Duration sleep_in(Duration interval, Duration worked, const Census::Queueing& queueing) const;

  int cores_;
  int load_;
  bool closely_;
  // This is set for good once a thread has come and gone between two looks.
  bool has_passing_threads_ = false;
  Duration budget_{};
  Duration reserve_{};
  Duration allowance_{};
  bool measuring_ = false;
  ProcessorTime baseline_;
  Duration worked_{};
  Duration slept_{};
  Duration wall_time_{};
  Clock::time_point last_look_;
  Clock::time_point next_look_;
  std::optional<Census::Queueing> asleep_;  // at the last look
  std::optional<Duration> own_busy_time_;   // at the last look
};

}  // namespace snakeladder
