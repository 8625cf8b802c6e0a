#pragma once

#include "runner/match/connection.hpp"
#include "runner/match/idle_bots.hpp"

namespace snakeladder {

// Why a kept bot's process had to make way for a new one before its first move of a match.
enum class Restart : std::uint8_t {
  no_move,       // it ended, or passed a limit
  restless,      // it never came to wait for its input
  stray_output,  // what it wrote after `ready` could not be kept apart from this match
  leak,
};

// Takes a kept bot's process from `ready` to the first move of its next match, so that nothing that
// it writes in between counts for that match. The protocol has no mark for where a match's output
// begins, so there are three guards:
//
// 1. The match begins only once the bot waits for input. What it has written by then is dropped.
// 2. A bot that a timer could wake is listened to for a while, once. If such a bot writes after
//    `ready`, there is no telling when it has finished, and it is not kept again.
// 3. Text that stayed in the bot's own buffer comes out in front of its first move. So a first
//    answer that is longer than the one which the process gave when it was new is not played.
class Resumption {
 public:
  Resumption(BotProcess& process, Connection& connection, IdleBots& idle, const Contestant& bot);

  // While it is settling, the bot must be sent nothing.
  bool is_settling() const { return stage_ == Stage::settling; }
  // While this holds, its output must not be read.
  bool holds_output() const { return stage_ != Stage::playing; }

  Clock::time_point next_look() const { return next_look_; }
  void look(Clock::time_point now);
  void note_first_board();
  void note_first_move();
  // Call it if the bot has forfeited before its first move.
  void note_failure(const Forfeit& forfeit);

  std::optional<Restart> restart() const { return restart_; }

 private:
  enum class Stage : std::uint8_t { settling, settled, answering, playing };

  void enter(Stage stage, Clock::time_point now);
  void settle(Clock::time_point now);
  void await_whole_answer(Clock::time_point now);
  void drop_what_it_wrote();
  void stop_keeping(Restart why);

  BotProcess& process_;
  Connection& connection_;
  IdleBots& idle_;
  const Contestant& bot_;
  Stage stage_ = Stage::settled;
  Clock::time_point stage_began_;
  Clock::time_point next_look_ = Clock::time_point::max();
  std::optional<Clock::time_point> listening_until_;
  std::optional<Restart> restart_;
};

}  // namespace snakeladder
