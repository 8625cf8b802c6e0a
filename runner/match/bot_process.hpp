#pragma once

#include "engine/frame.hpp"
#include "runner/match/contestant.hpp"
#include "runner/match/forfeit.hpp"
#include "runner/match/leak_watch.hpp"
#include "runner/match/move_clock.hpp"
#include "runner/match/move_stream.hpp"
#include "runner/match/pipe_alarm.hpp"

namespace snakeladder {

// A running bot, and what is known of it. It lasts for one match, or for many if the bot is kept
// alive.
class BotProcess {
 public:
  BotProcess(std::unique_ptr<Child> started, const Limits& limits, bool confined);

  const Allowance& allowance() const { return allowance_; }
  bool is_confined() const { return confined_; }

  // Checks the limits on memory and processes, if that is due, by a census that was just taken.
  std::optional<Forfeit> check_memory(Clock::time_point now);
  Clock::time_point next_memory_look() const { return next_memory_look_; }

  // The following methods are for a kept bot.

  // Measures what it holds after its first move. Whatever it gains later counts as a leak.
  void note_first_move();
  // Call it after a match. A bot is unfit if it has passed a limit, or has no room left.
  bool is_fit_to_keep(Clock::time_point now, Duration match_took);
  // Measures it by a census that was just taken. Returns false if a leak could cost it a match.
  bool has_room_left();
  std::int64_t bytes_held() const { return bytes_held_; }
  // Takes a census, and finds whether the bot waits for input.
  void look_for_rest();
  // Gives what look_for_rest() or is_fit_to_keep() last found.
  Census::Rest rest() const { return rest_; }

  std::unique_ptr<Child> child;
  Census census;
  PipeAlarm errors_alarm;
  RuntimeFiles::Time started_at = std::chrono::system_clock::now();
  std::uint64_t roots_identity = 0;  // see NeededFiles
  Clock::time_point next_look_at_roots;

  // These are set when it has ended a match.
  std::int64_t matches_played = 0;
  std::optional<Encoding> encoding;
  Answer first_answer;  // in its first match
  bool wrote_after_ready = false;

 private:
  void measure_holdings();
  void find_rest_since_census();
  bool looks_unchanged();

  Allowance allowance_;
  bool confined_;
  Clock::time_point next_memory_look_;
  Clock::time_point next_memory_measure_;
  Duration memory_safe_until_{};  // in its processor time
  Clock::time_point next_whole_census_;
  Duration time_between_whole_censuses_{};
  std::string last_glance_;
  std::int64_t bytes_held_ = 0;
  LeakWatch leaks_;
  Census::Rest rest_ = Census::Rest::busy;
};

}  // namespace snakeladder
