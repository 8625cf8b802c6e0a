#include "engine/bots/chaser_bot.hpp"

#include <limits>

#include "engine/bots/senses.hpp"

namespace snakeladder {
namespace {

// The ferret circles over this many cells in the open.
constexpr int orbit_length = 8;
constexpr int claim_trusted_for = 120;  // moves
constexpr int patrol_distance = 6;
constexpr int danger_cost = 2000;

}  // namespace

Command ChaserBot::decide(GameView game, Seat seat, const FerretPose* ferret) {
  const Snake& snake = game.snake(seat);
  claimed_at_[snake.head()] = ++moves_;
  Choice choice(snake.heading(), random_);
  for (const Direction way : ways_on(snake.heading())) {
    const Prospect prospect = prospect_of(game, seat, {way, false});
    if (prospect.footing != Footing::deadly) {
      const Cell end = prospect.plan.end;
      const bool risky = prospect.footing != Footing::clear || is_contested(game, seat, end);
      choice.consider(prospect.command,
                      -distance_to_goal(game, ferret, end) - (risky ? danger_cost : 0));
    }
  }
  return choice.best();
}

int ChaserBot::distance_to_goal(GameView game, const FerretPose* ferret, Cell from) const {
  if (ferret == nullptr) {
    return distance_to_apple(game, from);
  }
  const Geometry& geometry = game.geometry();
  constexpr int none = std::numeric_limits<int>::max();
  int nearest = none;
  FerretPose pose = *ferret;
  for (int step = 0; step < orbit_length; ++step) {
    pose.advance(Algorithm::left_wall, geometry, open_board_);
    const int claimed_at = claimed_at_[pose.cell];
    if (claimed_at == 0 || moves_ - claimed_at > claim_trusted_for) {
      nearest = std::min(nearest, geometry.distance(from, pose.cell));
    }
  }
  // Once the whole orbit is claimed, the bot keeps its distance. To come closer would push the
  // ferret off the cells that score.
  return nearest != none ? nearest
                         : std::abs(geometry.distance(from, ferret->cell) - patrol_distance);
}

}  // namespace snakeladder
