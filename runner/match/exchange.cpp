#include "runner/match/exchange.hpp"

#include <fmt/format.h>
#include <sched.h>

#include "runner/base/interrupts.hpp"
#include "runner/base/unicode.hpp"
#include "runner/sandbox/host_stalls.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

// A parameter's word may hold any character.
std::string encode_lines(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::utf8 || encoding == Encoding::ascii) {
    return std::string(text);
  }
  std::string bytes;
  const auto put = [&](char32_t unit) {
    const std::array<char, 2> halves{static_cast<char>(unit & 0xffU),
                                     static_cast<char>(unit >> 8U)};
    const std::size_t first = encoding == Encoding::utf16le ? 0 : 1;
    bytes.append({halves[first], halves[1 - first]});
  };
  while (!text.empty()) {
    const char32_t character = take_character(text).value_or('?');
    if (character > 0xffff) {
      put(0xd800 + ((character - 0x10000) >> 10U));
    }
    put(character > 0xffff ? 0xdc00 + (character & 0x3ffU) : character);
  }
  return bytes;
}

}  // namespace

Exchange::Exchange(const Game& game, const MatchSettings& settings, const WorkerContext& worker)
    : game_(game),
      ticks_at_start_(game.ticks()),
      settings_(settings),
      worker_(worker),
      picture_(game),
      seats_(game.seats()) {
  settings_.rules = game.rules();
  // A bot can only count the boards that it gets, so it is told how many ticks are left.
  settings_.rules.max_ticks -= ticks_at_start_;
}

void Exchange::seat(Seat seat, const Contestant& contestant, std::uint64_t match_seed, Tap* tap) {
  seats_[seat].start = [this, &contestant, seed = contestant.own_seed(match_seed, seat),
                        tap](bool afresh) {
    return std::make_unique<ExternalBot>(contestant, seed, settings_, worker_, tap, afresh);
  };
  seats_[seat].bot = seats_[seat].start(false);
  playing_ |= seat_bit(seat);
}

void Exchange::collect(std::span<Order> orders) {
  dismiss(playing_ & ~game_.alive());
  if (playing_ == 0) {
    return;
  }
  if (!is_first_tick()) {
    picture_.update(game_);
    for (std::optional<Frame>& frame : frames_) {
      if (frame) {
        frame->update(picture_);
      }
    }
  }

  const Clock::time_point now = Clock::now();
  for (SeatSet rest = playing_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    seats_[seat].bot->ask(game_.ticks() + 1, now);
    if (seats_[seat].greeted) {
      send_board(seat);
    }
  }
  await_answers(now);
  read_errors();

  for (SeatSet rest = playing_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    seats_[seat].bot->commit_to_process();
    orders[seat] = seats_[seat].bot->order(game_.player(seat).command);
  }
}

void Exchange::await_answers(Clock::time_point now) {
  SeatSet thinking = hear(false);
  if (thinking != 0 && worker_.cores == 1) {
    // The bots share this core. Quick ones have all answered by the time it comes back.
    sched_yield();
    thinking = hear(true);
  }
  for (;;) {
    note_stalls(now);
    bool any_slow = false;
    for (SeatSet rest = thinking; rest != 0;) {
      ExternalBot& bot = *seats_[pop_seat(rest)].bot;
      bot.look(now, false);
      any_slow = any_slow || bot.slow();
    }
    for (SeatSet rest = playing_ & ~thinking; rest != 0;) {
      seats_[pop_seat(rest)].bot->look(now, any_slow);
    }
    // A look may have found the last answer, or ended a bot.
    if (thinking != 0) {
      thinking = hear(false);
    }
    if (thinking == 0) {
      break;
    }
    abandon_if_interrupted();
    wait_for_news(Clock::now());
    thinking = hear(false);
    now = Clock::now();
  }
}

// Collects the moves that have come, and greets the bots that are ready for their first board.
// Returns the seats that are still thinking.
SeatSet Exchange::hear(bool read_pipes) {
  SeatSet thinking = 0;
  for (SeatSet rest = playing_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    SeatState& state = seats_[seat];
    state.bot->collect(read_pipes);
    // What it did between two matches costs a kept bot nothing.
    if (const std::optional<Restart> why = state.bot->restart()) {
      state.bot.reset();
      state.bot = state.start(true);
      state.bot->ask(game_.ticks() + 1, Clock::now());
      state.greeted = false;
      // A leak is routine, and nothing to report.
      state.started_again = why != Restart::leak ? why : std::nullopt;
    }
    if (!state.greeted && state.bot->awaits_first_board()) {
      send_board(seat);
    }
    thinking |= state.bot->thinking() ? seat_bit(seat) : 0;
  }
  return thinking;
}

void Exchange::send_board(Seat seat) {
  SeatState& state = seats_[seat];
  Connection& connection = state.bot->connection();
  if (!connection.listening()) {
    return;
  }
  const Geometry& geometry = game_.geometry();
  const Encoding encoding = connection.moves().encoding().value_or(Encoding::utf8);
  std::optional<Frame>& frame = frames_[static_cast<std::size_t>(encoding)];
  if (!frame) {
    frame.emplace(geometry, picture_, encoding);
  }
  const Player& player = game_.player(seat);
  const std::string_view board = frame->seen_from(player.snake.head());
  if (state.greeted && !state.bot->sees_ferret()) {
    connection.send(board);
    return;
  }

  std::string lines;
  if (!state.greeted) {
    state.greeted = true;
    lines = fmt::format("{}{}\n{}\n", state.bot->open_match(), geometry.width(), geometry.height());
  }
  if (state.bot->sees_ferret()) {
    const FerretPose& ferret = game_.ferret().pose();
    const auto [dx, dy] = FerretPose::compass[ferret.bearing];
    lines += fmt::format("ferret {} {} {} {} {}\n", geometry.x(ferret.cell),
                         geometry.y(ferret.cell), dx, dy, player.score.ferret_visits);
  }
  connection.send(encode_lines(lines, encoding).append(board));
}

void Exchange::wait_for_news(Clock::time_point now) {
  // The wait is short enough for an interrupt to be noticed soon.
  Clock::time_point until = now + 250ms;
  awaited_.clear();
  for (SeatSet rest = playing_; rest != 0;) {
    ExternalBot& bot = *seats_[pop_seat(rest)].bot;
    const auto pipes = bot.awaited();
    awaited_.insert(awaited_.end(), pipes.begin(), pipes.end());
    until = std::min(until, bot.next_news());
  }
  const timespec timeout{0, std::max(until - now, Duration{}).count()};
  if (ppoll(awaited_.data(), awaited_.size(), &timeout, nullptr) < 0 && errno != EINTR) {
    throw_errno("cannot wait for bots");
  }
  const pollfd* events = awaited_.data();
  for (SeatSet rest = playing_; rest != 0; events += 3) {
    ExternalBot& bot = *seats_[pop_seat(rest)].bot;
    bot.connection().serve(std::span<const pollfd, 3>(events, 3));
    bot.collect(events->revents != 0);
  }
}

// Reads the bots' errors now, so that what one wrote before its move is kept with this tick. Silent
// bots cost no system call.
void Exchange::read_errors() {
  const std::sig_atomic_t rings = PipeAlarm::rings();
  bool all_silent = rings == rings_;
  rings_ = rings;
  awaited_.clear();
  for (SeatSet rest = playing_; rest != 0;) {
    Connection& connection = seats_[pop_seat(rest)].bot->connection();
    // The first tick may be the only one, and is not worth an alarm.
    const bool had_alarm = !is_first_tick() && connection.keep_errors_alarm_set();
    all_silent = all_silent && had_alarm;
    awaited_.push_back(connection.awaited_errors());
  }
  if (all_silent || poll(awaited_.data(), awaited_.size(), 0) <= 0) {
    return;
  }
  const pollfd* events = awaited_.data();
  for (SeatSet rest = playing_; rest != 0; ++events) {
    const Seat seat = pop_seat(rest);
    if (events->revents != 0) {
      seats_[seat].bot->connection().drain_errors();
    }
  }
}

void Exchange::dismiss(SeatSet seats) {
  if (seats == 0) {
    return;
  }
  const Clock::time_point now = Clock::now();
  SeatSet thinking = 0;
  for (SeatSet rest = seats; rest != 0;) {
    const Seat seat = pop_seat(rest);
    seats_[seat].bot->leave(now);
    thinking |= seats_[seat].bot->thinking() ? seat_bit(seat) : 0;
  }
  // The others are still watched while kept bots get ready.
  playing_ &= ~seats | thinking;
  if (thinking != 0) {
    await_answers(now);
  }
  playing_ &= ~seats;
  while (seats != 0) {
    SeatState& state = seats_[pop_seat(seats)];
    state.report = state.bot->end();
    state.report.started_again = state.started_again;
    state.bot.reset();
  }
}

std::vector<ProcessReport> Exchange::finish() {
  dismiss(playing_);
  std::vector<ProcessReport> reports;
  reports.reserve(seats_.size());
  for (SeatState& state : seats_) {
    reports.push_back(std::move(state.report));
  }
  return reports;
}

}  // namespace snakeladder
