// Settles plans that touch each other. Snakes enter cells in three waves: the sprinters' first
// moves, their second moves, and then the walkers' moves. Snakes that enter one cell in the same
// wave die head-on. A snake that comes in a later wave collides with those that were there first.
#include <bit>

#include "engine/game.hpp"

namespace snakeladder {
namespace {

constexpr int first_sprint_wave = 0;
constexpr int second_sprint_wave = 1;
constexpr int walking_wave = 2;

// The steps of a plan that fall into one wave.
struct Stretch {
  int begin = 0;
  int end = 0;
  bool fatal = false;
};

Stretch stretch_in(const MovePlan& plan, int wave) {
  const bool has_second_move = plan.first_move_steps != 0;
  if (wave == (plan.sprints ? first_sprint_wave : walking_wave)) {
    return has_second_move ? Stretch{0, plan.first_move_steps, false}
                           : Stretch{0, plan.steps, plan.fatal};
  }
  if (wave == second_sprint_wave && has_second_move) {
    return {plan.first_move_steps, plan.steps, plan.fatal};
  }
  return {};
}

}  // namespace

// Returns the seats that die, and records their causes and the kills.
SeatSet Game::meet_in_waves(SeatSet movers) {
  SeatSet dead = 0;
  std::array<Fate, max_seats> fates;
  for (int wave = first_sprint_wave; wave <= walking_wave; ++wave) {
    const std::size_t earlier_takes = takes_.size();
    for (SeatSet rest = movers & ~dead; rest != 0;) {
      const Seat seat = pop_seat(rest);
      fates[seat] = enter_cells(seat, wave, earlier_takes);
    }

    const auto this_wave = std::span(takes_.begin() + earlier_takes, takes_.end());
    for (const Take& take : this_wave) {
      if (taken_.test(take.cell)) {
        for (const Take& rival : this_wave) {
          if (rival.cell == take.cell) {
            fates[rival.seat] = {Death::head_on, std::nullopt};
            players_[rival.seat].crash = {take.cell,
                                          takers_of(take.cell, this_wave) ^ seat_bit(rival.seat)};
          }
        }
      }
      taken_.set(take.cell);
    }

    for (SeatSet rest = movers & ~dead; rest != 0;) {
      const Seat seat = pop_seat(rest);
      if (fates[seat].death != Death::none) {
        dead |= seat_bit(seat);
        players_[seat].score.death = fates[seat].death;
      }
      if (const auto killer = fates[seat].killer) {
        ++players_[*killer].score.kills;
      }
    }
  }
  for (const Take& take : takes_) {
    taken_.clear(take.cell);
  }
  takes_.clear();
  return dead;
}

// Takes the seat's cells of this wave up to the first that is blocked.
Game::Fate Game::enter_cells(Seat seat, int wave, std::size_t earlier_takes) {
  const Player& player = players_[seat];
  const Stretch stretch = stretch_in(player.plan, wave);
  Cell cell = player.snake.head();
  for (int step = 0; step < stretch.end; ++step) {
    cell = geometry_.step(cell, player.command.direction);
    if (step < stretch.begin) {
      continue;
    }
    if (occupied_.test(cell) && !holds(seat, cell)) {
      const Seat holder = holder_of(cell);
      players_[seat].crash = {cell, seat_bit(holder)};
      return {Death::collision, static_cast<std::uint8_t>(holder)};
    }
    if (taken_.test(cell)) {
      const SeatSet takers = takers_of(cell, {takes_.begin(), earlier_takes});
      players_[seat].crash = {cell, takers};
      return {Death::collision, std::has_single_bit(takers)
                                    ? std::optional<std::uint8_t>(std::countr_zero(takers))
                                    : std::nullopt};
    }
    takes_.push_back({cell, seat});
  }
  if (stretch.fatal) {
    players_[seat].crash = {geometry_.step(cell, player.command.direction), 0};
  }
  return {stretch.fatal ? Death::self : Death::none, std::nullopt};
}

SeatSet Game::takers_of(Cell cell, std::span<const Take> takes) {
  SeatSet takers = 0;
  for (const Take& take : takes) {
    takers |= take.cell == cell ? seat_bit(take.seat) : 0;
  }
  return takers;
}

// The cell must be occupied. Exactly one of the snakes that began the tick alive then holds it.
Seat Game::holder_of(Cell cell) const {
  SeatSet rest = alive_;
  for (;;) {
    const Seat seat = pop_seat(rest);
    if (holds(seat, cell)) {
      return seat;
    }
  }
}

}  // namespace snakeladder
