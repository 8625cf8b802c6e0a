#pragma once

#include <optional>

#include "engine/game.hpp"

namespace snakeladder {

// What a bot with sees_ferret is told before each board.
struct FerretSighting {
  FerretPose pose;
  int own_visits = 0;
};

// Follows the frames of one match, and keeps a game that agrees with them. Seat 0 is the bot's own.
// The other seats are in the reading order of their heads in the first frame, and stay so.
//
// From one frame to the next it works out each snake's move, and so its sprint debt, its scores and
// its claims. No frame shows these:
// - where apples will fall, so the game lays none;
// - how a snake died, so every death is an `exit`, and nobody has kills;
// - the others' algorithms, which are taken to be left-wall. If one is not, the ferret goes astray;
// - a command to sprint that a snake is too short to follow, which is taken as a walk.
class Tracker {
 public:
  explicit Tracker(int max_ticks = max_ticks_limit) : max_ticks_(max_ticks) {}

  // Takes the next frame. One that cannot follow from the last is taken as a match's first.
  const Game& follow(const Position& shown, const std::optional<FerretSighting>& ferret = {});

  // Notes the algorithm that the bot has chosen for its claims, after follow().
  void set_own_algorithm(Algorithm algorithm) { game_.value().set_algorithm(0, algorithm); }

 private:
  bool play_tick_to(const Position& shown);
  void notice_play_out();
  void correct_ferret(const FerretSighting& ferret);
  void restore(const State& state);

  int max_ticks_;
  std::optional<Game> game_;
};

}  // namespace snakeladder
