// One tick of a game.
#include <cassert>

#include "engine/game.hpp"

namespace snakeladder {
namespace {

// Visits the body as it was when the tick began. The snake may have shed its tail, but must not
// have advanced.
template <typename Visit>
void for_each_old_cell(const Player& player, Visit visit) {
  for (int back = 0; back < player.score.length; ++back) {
    visit(player.snake.segment(player.snake.head_number() - back).cell());
  }
}

}  // namespace

void Game::tick(std::span<const Order> orders) {
  ++ticks_;
  if (!move_apart(orders)) [[unlikely]] {
    move_together(orders);
  }
  if (SeatSet visited = ferret_.take_turn(ticks_, geometry_, occupied_) & alive_; visited != 0) {
    ++players_[pop_seat(visited)].score.ferret_visits;
  }

  new_apples_.clear();
  if (apple_count_ < wanted_apples_) {
    lay_apples();
  }
}

// In most ticks nobody dies, and each snake enters only its own cells, or empty ones that no other
// enters. Then the waves decide nothing, and a step into an empty cell needs no plan. Otherwise
// this leaves the board as it was and returns false.
[[gnu::always_inline]] inline bool Game::move_apart(std::span<const Order> orders) {
  struct Walk {
    Player* player;
    Cell cell;
    std::uint32_t seat;
  };
  std::array<Walk, max_seats> walks;
  Walk* end = walks.data();
  SeatSet planners = 0;
  for (SeatSet rest = alive_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    const Order& order = orders[seat];
    Player& player = players_[seat];
    const Cell cell = geometry_.step(player.snake.head(), order.command.direction);
    const bool walks_on =
        !order.command.sprint || player.score.length <= Snake::longest_without_sprint;
    // Both tests reserve the cells that they find empty. The last branch gives those back.
    if (walks_on && order.forfeit == Death::none && !occupied_.test_and_set(cell)) [[likely]] {
      player.command = order.command;
      player.algorithm = order.algorithm;
      *end++ = {&player, cell, static_cast<std::uint32_t>(seat)};
    } else if (order.forfeit == Death::none && reserve_plan(seat, order)) {
      planners |= seat_bit(seat);
    } else {
      std::for_each(walks.data(), end, [&](const Walk& walk) { occupied_.clear(walk.cell); });
      std::ranges::for_each(takes_, [&](const Take& take) { occupied_.clear(take.cell); });
      takes_.clear();
      return false;
    }
  }
  if (planners != 0) {
    follow_plans(planners);
  }
  for (const Walk* walk = walks.data(); walk != end; ++walk) {
    const auto [player, cell, seat] = *walk;
    if (apples_.test(cell)) [[unlikely]] {
      apples_.clear(cell);
      --apple_count_;
      ++player->score.apples;
      player->snake.make_room(1);
      player->score.peak_length = std::max(player->score.peak_length, ++player->score.length);
    } else {
      player->snake.shed_tail(occupied_, axes_);
    }
    player->snake.push_head(cell, player->command.direction, axes_);
    ferret_.claim(cell, seat, player->algorithm);
  }
  return true;
}

void Game::make_plan(Player& player, const Order& order) {
  assert(order.command.direction != opposite(player.snake.heading()));
  player.command = order.command;
  player.algorithm = order.algorithm;
  player.plan = player.snake.plan(order.command, player.owes_segment, geometry_, apples_, axes_);
  player.snake.make_room(player.plan.steps);
}

// Marks the empty cells of a plan as occupied, and notes them in takes_. Returns false if the plan
// is fatal or meets another snake.
[[gnu::noinline]] bool Game::reserve_plan(Seat seat, const Order& order) {
  Player& player = players_[seat];
  make_plan(player, order);
  if (player.plan.fatal) {
    return false;
  }
  bool apart = true;
  for_each_entered(player, [&](Cell cell) {
    if (!occupied_.test_and_set(cell)) {
      takes_.push_back({cell, seat});
    } else if (!holds(seat, cell)) {
      apart = false;
    }
  });
  return apart;
}

[[gnu::noinline]] void Game::follow_plans(SeatSet planners) {
  takes_.clear();
  while (planners != 0) {
    const Seat seat = pop_seat(planners);
    shed(players_[seat]);
    advance(players_[seat], seat);
  }
}

// Applies the rules in full, so it can play any tick.
[[gnu::noinline]] void Game::move_together(std::span<const Order> orders) {
  // Each snake plans alone and sheds its tail, which leaves the standing segments in occupied_.
  SeatSet dying = 0;
  for (SeatSet rest = alive_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    Player& player = players_[seat];
    if (orders[seat].forfeit == Death::none) {
      make_plan(player, orders[seat]);
      shed(player);
    } else {
      player.score.death = orders[seat].forfeit;
      lift(player);
      dying |= seat_bit(seat);
    }
  }

  const SeatSet crashed = meet_in_waves(alive_ & ~dying);
  for (SeatSet rest = crashed; rest != 0;) {
    lift(players_[pop_seat(rest)]);
  }
  dying |= crashed;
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
}

void Game::shed(Player& player) {
  for (int left = player.plan.shed; left > 0; --left) {
    player.snake.shed_tail(occupied_, axes_);
  }
}

void Game::advance(Player& player, Seat seat) {
  ferret_.make_room(player.plan.steps, seats());
  for_each_entered(player, [&](Cell cell) {
    occupied_.set(cell);
    apples_.clear(cell);
    player.snake.push_head(cell, player.command.direction, axes_);
    ferret_.claim(cell, seat, player.algorithm);
  });
  const MovePlan& plan = player.plan;
  Score& score = player.score;
  apple_count_ -= plan.apples;
  player.owes_segment = player.owes_segment != plan.sprints;
  score.length += plan.steps - plan.shed;
  score.peak_length = std::max(score.peak_length, score.length);
  score.apples += plan.apples;
  score.sprints += plan.sprints ? 1 : 0;
  score.crossings += plan.crossings;
}

// Takes a dying snake's body off the board.
void Game::lift(const Player& player) {
  for_each_old_cell(player, [&](Cell cell) {
    occupied_.clear(cell);
    axes_.clear(cell);
  });
}

void Game::drop_apples(const Player& player) {
  for_each_old_cell(player, [&](Cell cell) { add_apple(cell); });
}

}  // namespace snakeladder
