#include "runner/analysis/fatal_tick.hpp"

#include "engine/bots/senses.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// A segment is standing if the snake keeps it to the end of its plan, as docs/rules.md says.
bool is_standing_in(Cell cell, const Game& game, Seat seat, const Order& order) {
  const Body body = game.player(seat).snake.body();
  const auto kept =
      std::max<std::ptrdiff_t>(std::ssize(body) - game.plan(seat, order.command).shed, 0);
  return std::any_of(body.begin(), body.begin() + kept,
                     [&](Segment segment) { return segment.cell() == cell; });
}

// Gives the seats that died on the board, in the order of their deaths.
std::vector<Seat> crashed_seats(const MatchRecord& match) {
  std::vector<Seat> seats;
  for (Seat seat = 0; seat < match.seats.size(); ++seat) {
    if (died_on_the_board(match.seats[seat])) {
      seats.push_back(seat);
    }
  }
  std::ranges::sort(seats, {}, [&](Seat seat) { return match.seats[seat].died_at; });
  return seats;
}

void advance_to(int tick, Playback& playback) {
  while (playback.game().ticks() < tick) {
    if (!playback.advance()) {
      refuse("the replay ends before tick {}", tick);
    }
  }
}

}  // namespace

std::span<const Command> choices_of(const Snake& snake) {
  constexpr std::size_t ways = 3;
  static constexpr auto by_heading = [] {
    std::array<std::array<Command, 2 * ways>, all_directions.size()> table{};
    for (const Direction heading : all_directions) {
      for (std::size_t at = 0; at < 2 * ways; ++at) {
        table[index(heading)][at] = {ways_on(heading)[at % ways], at >= ways};
      }
    }
    return table;
  }();
  const bool can_sprint = snake.length() > Snake::longest_without_sprint;
  return std::span(by_heading[index(snake.heading())]).first(can_sprint ? 2 * ways : ways);
}

DeathKind FatalTick::kind() const {
  if (!living_move()) {
    return DeathKind::trapped;
  }
  return takers() != 0 ? DeathKind::contested : DeathKind::blunder;
}

std::optional<Command> FatalTick::living_move() const {
  // On a large board, fresh memory for each copy would cost more than the replay does.
  thread_local std::optional<Game> game;
  std::vector<Order> tried(orders.begin(), orders.end());
  for (const Command command : choices_of(before.player(seat).snake)) {
    // A move into its own body is deadly whatever the rivals do, so it needs no copy of the game.
    if (command == orders[seat].command || before.plan(seat, command).fatal) {
      continue;
    }
    tried[seat].command = command;
    game = before;
    game->tick(tried);
    if (game->is_alive(seat)) {
      return command;
    }
  }
  return std::nullopt;
}

SeatSet FatalTick::takers() const {
  const Crash crash = after.crash(seat);
  for (SeatSet rest = crash.others; rest != 0;) {
    const Seat rival = pop_seat(rest);
    if (before.holds(rival, crash.cell) &&
        is_standing_in(crash.cell, before, rival, orders[rival])) {
      return 0;
    }
  }
  return crash.others;
}

void for_each_fatal_tick(const Database& database, const TournamentSettings& settings,
                         const MatchRecord& match,
                         const std::function<void(const FatalTick&)>& visit) {
  try {
    Playback playback = settings.playback(match);
    std::optional<Game> before;
    for (const Seat seat : crashed_seats(match)) {
      const SeatRecord& stored = match.seats[seat];
      if (playback.game().ticks() < stored.died_at) {
        advance_to(stored.died_at - 1, playback);
        before = playback.game();
        advance_to(stored.died_at, playback);
      }
      const Score& score = playback.game().player(seat).score;
      if (!before || score.death != stored.death || score.died_at != stored.died_at) {
        refuse("the replay does not end seat {} as it is stored", seat);
      }
      visit({*before, playback.orders(), playback.game(), seat});
    }
  } catch (const std::invalid_argument& why) {
    database.refuse_damaged(fmt::format("match {} ({})", number(match.id), why.what()));
  }
}

}  // namespace snakeladder
