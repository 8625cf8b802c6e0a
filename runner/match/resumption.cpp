#include "runner/match/resumption.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

// How long a bot is given to show a timer, or to finish an answer that it writes in parts.
constexpr Duration listening_time = 100ms;
constexpr Duration shortest_pause = 50us;
constexpr Duration longest_pause = 2ms;

}  // namespace

Resumption::Resumption(BotProcess& process, Connection& connection, IdleBots& idle,
                       const Contestant& bot)
    : process_(process), connection_(connection), idle_(idle), bot_(bot) {
  drop_what_it_wrote();
  if (process_.rest() != Census::Rest::blocked) {
    enter(Stage::settling, Clock::now());
  }
}

void Resumption::enter(Stage stage, Clock::time_point now) {
  stage_ = stage;
  stage_began_ = now;
  const bool needs_looks = stage == Stage::settling || stage == Stage::answering;
  next_look_ = needs_looks ? now + shortest_pause : Clock::time_point::max();
}

void Resumption::look(Clock::time_point now) {
  if (stage_ != Stage::settling && stage_ != Stage::answering) {
    return;
  }
  next_look_ = now + std::clamp((now - stage_began_) / 4, shortest_pause, longest_pause);
  process_.look_for_rest();
  if (stage_ == Stage::settling) {
    settle(now);
  } else {
    await_whole_answer(now);
  }
}

void Resumption::settle(Clock::time_point now) {
  drop_what_it_wrote();
  if (connection_.output_ended()) {
    restart_ = Restart::no_move;
    return;
  }
  if (process_.rest() == Census::Rest::busy) {
    return;
  }
  if (process_.rest() == Census::Rest::dozing) {
    if (process_.wrote_after_ready) {
      return stop_keeping(Restart::stray_output);
    }
    if (!idle_.is_known_to_be_silent(bot_)) {
      listening_until_ = listening_until_.value_or(now + listening_time);
      if (now < *listening_until_) {
        return;
      }
      idle_.note_silence(bot_);
    }
  }
  enter(Stage::settled, now);
}

// A bot may flush its buffer some time before it moves. Waiting for both costs a round of looks, so
// it is done only in a process's second match, where any habit shows.
void Resumption::note_first_board() {
  enter(process_.matches_played == 1 ? Stage::answering : Stage::playing, Clock::now());
}

void Resumption::await_whole_answer(Clock::time_point now) {
  if (process_.rest() == Census::Rest::busy && now < stage_began_ + listening_time) {
    return;
  }
  // A bot may leak before its first move of each match. In its first match that passed for part of
  // its start, so it shows only here.
  if (!process_.has_room_left()) {
    restart_ = Restart::leak;
  }
  enter(Stage::playing, now);
}

void Resumption::note_first_move() {
  if (connection_.moves().first_answer().exceeds(process_.first_answer)) {
    restart_ = Restart::stray_output;
  }
}

void Resumption::note_failure(const Forfeit& forfeit) {
  if (is_settling() && forfeit.death() == Death::timeout) {
    stop_keeping(Restart::restless);
  } else {
    restart_ = Restart::no_move;
  }
}

void Resumption::drop_what_it_wrote() {
  const bool wrote_output = connection_.drop_output();
  const bool wrote_errors = connection_.drop_errors();
  process_.wrote_after_ready = process_.wrote_after_ready || wrote_output || wrote_errors;
}

void Resumption::stop_keeping(Restart why) {
  restart_ = why;
  idle_.stop_keeping(bot_);
}

}  // namespace snakeladder
