#include "engine/bots/bot.hpp"

#include "engine/bots/chaser_bot.hpp"
#include "engine/bots/flood_bot.hpp"

namespace snakeladder {
namespace {

class StraightBot final : public Bot {
 public:
  Command decide(const Game& game, Seat seat, const FerretPose* /*ferret*/) override {
    return {game.player(seat).snake.heading(), false};
  }
};

class RandomBot final : public Bot {
 public:
  explicit RandomBot(std::uint64_t seed) : random_(seed) {}

  Command decide(const Game& game, Seat seat, const FerretPose* /*ferret*/) override {
    const Snake& snake = game.player(seat).snake;
    const Direction first = turned(snake.heading(), 3 + random_.below(3));
    if (!game.occupied().test(game.geometry().step(snake.head(), first)) ||
        survives(game, seat, first)) {
      return {first, false};
    }
    Choice choice(snake.heading(), random_);
    for (const Direction way : ways_on(snake.heading())) {
      if (way != first && survives(game, seat, way)) {
        choice.consider({way, false}, 0);
      }
    }
    return choice.best();
  }

 private:
  static bool survives(const Game& game, Seat seat, Direction way) {
    return prospect_of(game, seat, {way, false}).footing != Footing::deadly;
  }

  Random random_;
};

class GreedyBot final : public Bot {
 public:
  explicit GreedyBot(std::uint64_t seed) : random_(seed) {}

  Command decide(const Game& game, Seat seat, const FerretPose* /*ferret*/) override {
    const Direction heading = game.player(seat).snake.heading();
    Choice choice(heading, random_);
    for (const Direction way : ways_on(heading)) {
      const Prospect prospect = prospect_of(game, seat, {way, false});
      if (prospect.footing != Footing::deadly) {
        choice.consider(prospect.command, -distance_to_apple(game, prospect.plan.end));
      }
    }
    return choice.best();
  }

 private:
  Random random_;
};

}  // namespace

std::unique_ptr<Bot> make_bot(Builtin kind, const Geometry& geometry, std::uint64_t seed,
                              const FloodSettings& flood) {
  switch (kind) {
    case Builtin::random: return std::make_unique<RandomBot>(seed);
    case Builtin::greedy: return std::make_unique<GreedyBot>(seed);
    case Builtin::flood: return std::make_unique<FloodBot>(geometry, seed, flood);
    case Builtin::chaser: return std::make_unique<ChaserBot>(geometry, seed);
    case Builtin::straight: break;
  }
  return std::make_unique<StraightBot>();
}

}  // namespace snakeladder
