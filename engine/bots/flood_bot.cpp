#include "engine/bots/flood_bot.hpp"

namespace snakeladder {
namespace {

// Worth is counted in steps to an apple.
constexpr int cramped_cost = 4000;
// A worth is cut to a whole number of these parts, so that moves of nearly equal worth tie.
constexpr int parts_of_a_step = 64;

// Whether the move takes the cell that another snake enters if it goes straight on.
bool cuts_off(GameView game, Seat seat, const Prospect& prospect) {
  const Geometry& geometry = game.geometry();
  const Cell first = geometry.step(game.snake(seat).head(), prospect.command.direction);
  for (SeatSet rest = game.alive() & ~seat_bit(seat); rest != 0;) {
    const Snake& other = game.snake(pop_seat(rest));
    const Cell ahead = geometry.step(other.head(), other.heading());
    if (ahead == first || ahead == prospect.plan.end) {
      return true;
    }
  }
  return false;
}

}  // namespace

Command FloodBot::decide(GameView game, Seat seat, const FerretPose* /*ferret*/) {
  const Snake& snake = game.snake(seat);
  const bool can_sprint = settings_.sprint && snake.length() > Snake::longest_without_sprint;
  last_room_ = 0;
  Choice choice(snake.heading(), random_);
  for (const Direction way : ways_on(snake.heading())) {
    for (const bool sprint : {false, true}) {
      if (sprint && !can_sprint) {
        continue;
      }
      const Prospect prospect = prospect_of(game, seat, {way, sprint}, owes_segment_);
      if (prospect.footing != Footing::deadly) {
        choice.consider(prospect.command,
                        static_cast<int>(parts_of_a_step * worth_of(game, seat, prospect)));
      }
    }
  }
  owes_segment_ = owes_segment_ != choice.best().sprint;
  return choice.best();
}

// Most moves of a tick end in one region, so one fill serves them all.
int FloodBot::room_at(GameView game, Cell cell) {
  if (game.occupied().test(cell)) {
    // The move ends on a tail. A fill from there may join regions that are apart for other moves,
    // so it is not used again.
    last_room_ = 0;
    return flood_.fill(game.occupied(), cell);
  }
  if (last_room_ == 0 || !flood_.reached(cell)) {
    last_room_ = flood_.fill(game.occupied(), cell);
  }
  return last_room_;
}

double FloodBot::worth_of(GameView game, Seat seat, const Prospect& prospect) {
  const MovePlan& plan = prospect.plan;
  double worth = plan.apples * settings_.apple_gain - distance_to_apple(game, plan.end);

  const auto needed = static_cast<std::int64_t>(settings_.room * game.snake(seat).length());
  if (const int room = room_at(game, plan.end); room < needed) {
    const std::int64_t cost = cramped_cost + cramped_cost * (needed - room) / needed;
    worth -= static_cast<double>(cost);
  }
  if (prospect.footing == Footing::on_a_tail) {
    worth -= settings_.tail_cost;
  }
  if (plan.sprints) {
    // A sprinter enters its cells before any walker does, so a contested cell costs it nothing.
    return worth - settings_.sprint_cost +
           (cuts_off(game, seat, prospect) ? settings_.cut_off_gain : 0);
  }
  return worth - (is_contested(game, seat, plan.end) ? settings_.contested_cost : 0);
}

}  // namespace snakeladder
