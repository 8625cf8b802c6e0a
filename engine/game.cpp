#include "engine/game.hpp"

#include <cassert>

namespace snakeladder {
namespace {

// The body as it was when the tick began, for a snake that has shed its tail but not advanced.
template <typename Visit>
void for_each_old_cell(const Player& player, Visit visit) {
  for (int back = 0; back < player.score.length; ++back) {
    visit(player.snake.segment(player.snake.head_number() - back).cell());
  }
}

}  // namespace

Game Game::start(const Rules& rules, Seat players, std::uint64_t seed) {
  Random random(seed);
  const Position position = start_position(rules, players, random);
  Game game(rules, position, random);
  game.lay_apples();
  return game;
}

Game::Game(const Rules& rules, const Position& position, Random random)
    : geometry_(position.geometry),
      wanted_apples_(rules.apples),
      max_ticks_(rules.max_ticks),
      play_to_last_(rules.play_out || position.snakes.size() == 1),
      random_(random),
      occupied_(geometry_),
      apples_(geometry_),
      ferret_(geometry_, position.snakes.size()),
      apple_count_(static_cast<int>(position.apples.size())),
      taken_(geometry_) {
  players_.reserve(position.snakes.size());
  for (const Body& body : position.snakes) {
    alive_ |= seat_bit(players_.size());
    players_.push_back({Snake(geometry_, body), {body.front().entered(), false}});
    Score& score = players_.back().score;
    score.length = score.peak_length = static_cast<int>(body.size());
    for (const Segment segment : body) {
      occupied_.set(segment.cell());
    }
  }
  for (const Cell apple : position.apples) {
    apples_.set(apple);
  }
  new_apples_.reserve(wanted_apples_);
  takes_.reserve(players_.size() * geometry_.longest_side());
}

void Game::tick(std::span<const Order> orders) {
  ++ticks_;

  // Each snake plans alone and sheds its tail, which leaves the standing segments in occupied_.
  SeatSet dying = 0;
  bool any_fatal_plan = false;
  for (SeatSet rest = alive_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    Player& player = players_[seat];
    const Order order = orders[seat];
    if (order.forfeit != Death::none) [[unlikely]] {
      player.score.death = order.forfeit;
      lift(player);
      dying |= seat_bit(seat);
      continue;
    }
    assert(order.command.direction != opposite(player.command.direction));
    player.command = order.command;
    player.algorithm = order.algorithm;
    const MovePlan plan = player.snake.plan(order.command, player.owes_segment, geometry_, apples_);
    player.plan = plan;
    any_fatal_plan |= plan.fatal;
    for (int left = plan.shed; left > 0; --left) {
      player.snake.shed_tail(occupied_);
    }
  }

  const SeatSet movers = alive_ & ~dying;
  if (any_fatal_plan || !take_uncontested(movers)) [[unlikely]] {
    const SeatSet crashed = meet_in_waves(movers);
    for (SeatSet rest = crashed; rest != 0;) {
      lift(players_[pop_seat(rest)]);
    }
    for (SeatSet rest = movers & ~crashed; rest != 0;) {
      for_each_entered(players_[pop_seat(rest)], [&](Cell cell) { occupied_.set(cell); });
    }
    dying |= crashed;
  }

  alive_ &= ~dying;
  for (SeatSet rest = alive_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    advance(players_[seat], seat);
  }
  while (dying != 0) {
    Player& player = players_[pop_seat(dying)];
    player.score.died_at = ticks_;
    drop_apples(player);
  }

  const auto visited = ferret_.take_turn(ticks_, geometry_, occupied_);
  if (visited && (alive_ & seat_bit(*visited)) != 0) {
    ++players_[*visited].score.ferret_visits;
  }

  new_apples_.clear();
  if (apple_count_ < wanted_apples_) {
    lay_apples();
  }
}

// The usual tick: every plan enters only empty cells of its own, so the waves decide nothing.
// Otherwise this changes nothing and returns false.
inline bool Game::take_uncontested(SeatSet movers) {
  int taken = 0;
  bool contested = false;
  for (SeatSet rest = movers; rest != 0;) {
    for_each_entered(players_[pop_seat(rest)], [&](Cell cell) {
      contested = contested || occupied_.test(cell);
      if (!contested) {
        occupied_.set(cell);
        ++taken;
      }
    });
  }
  if (contested) [[unlikely]] {
    while (taken > 0) {
      for_each_entered(players_[pop_seat(movers)], [&](Cell cell) {
        if (taken-- > 0) {
          occupied_.clear(cell);
        }
      });
    }
  }
  return !contested;
}

inline void Game::advance(Player& player, Seat seat) {
  const MovePlan& plan = player.plan;
  Score& score = player.score;
  if (plan.steps != 1 || plan.apples != 0) [[unlikely]] {
    for_each_entered(player, [&](Cell cell) { apples_.clear(cell); });
    apple_count_ -= plan.apples;
    player.owes_segment = player.owes_segment != plan.sprints;
    score.length += plan.steps - plan.shed;
    score.peak_length = std::max(score.peak_length, score.length);
    score.apples += plan.apples;
    score.sprints += plan.sprints ? 1 : 0;
    score.crossings += plan.crossings;
  }
  for_each_entered(player, [&](Cell cell) {
    player.snake.push_head(cell, player.command.direction);
    ferret_.claim(cell, seat, player.algorithm);
  });
}

void Game::lift(const Player& player) {
  for_each_old_cell(player, [&](Cell cell) { occupied_.clear(cell); });
}

void Game::drop_apples(const Player& player) {
  for_each_old_cell(player, [&](Cell cell) {
    if (!occupied_.test(cell) && !apples_.test(cell)) {
      apples_.set(cell);
      ++apple_count_;
    }
  });
}

std::vector<Score> Game::scores() const {
  std::vector<Score> scores;
  scores.reserve(players_.size());
  for (const Player& player : players_) {
    scores.push_back(player.score);
  }
  return scores;
}

bool Game::consistent() const {
  Bitboard bodies(geometry_);
  bool agrees = apples_.count() == apple_count_ && taken_.count() == 0;
  for (SeatSet rest = alive_; rest != 0;) {
    const Player& player = players_[pop_seat(rest)];
    const Body body = player.snake.body();
    agrees = agrees && player.snake.axes_match_body(geometry_) &&
             player.score.length == player.snake.length() &&
             std::ranges::none_of(body, [&](Segment segment) {
               return bodies.test(segment.cell()) || apples_.test(segment.cell());
             });
    for (const Segment segment : body) {
      bodies.set(segment.cell());
    }
  }
  return agrees && bodies == occupied_;
}

}  // namespace snakeladder
