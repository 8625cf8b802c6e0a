#include "engine/bots/bot.hpp"

#include "engine/bots/chaser_bot.hpp"
#include "engine/bots/flood_bot.hpp"
#include "engine/search/search.hpp"
#include "engine/tracker.hpp"

namespace snakeladder {
namespace {

class StraightBot final : public Bot {
 public:
  Command decide(GameView game, Seat seat, const FerretPose* /*ferret*/) override {
    return {game.snake(seat).heading(), false};
  }
};

class RandomBot final : public Bot {
 public:
  explicit RandomBot(std::uint64_t seed) : random_(seed) {}

  Command decide(GameView game, Seat seat, const FerretPose* /*ferret*/) override {
    const Snake& snake = game.snake(seat);
    const Direction first = turned(snake.heading(), 3 + random_.below(3));
    if (survives(game, seat, first)) {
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
  static bool survives(GameView game, Seat seat, Direction way) {
    const Cell ahead = game.geometry().step(game.snake(seat).head(), way);
    return !game.occupied().test(ahead) ||
           prospect_of(game, seat, {way, false}).footing != Footing::deadly;
  }

  Random random_;
};

class GreedyBot final : public Bot {
 public:
  explicit GreedyBot(std::uint64_t seed) : random_(seed) {}

  Command decide(GameView game, Seat seat, const FerretPose* /*ferret*/) override {
    const Direction heading = game.snake(seat).heading();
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

// It follows the frames with a tracker, as a bot in a process of its own must.
class SearchBot final : public Bot {
 public:
  SearchBot(const Geometry& geometry, const SearchSettings& settings)
      : search_(geometry, settings) {}

  Command decide(GameView game, Seat seat, const FerretPose* /*ferret*/) override {
    if (!tracker_) {
      tracker_.emplace(game.ticks_left());
    }
    return search_.choose(tracker_->follow(game.position_for(seat)));
  }

 private:
  std::optional<Tracker> tracker_;
  Search search_;
};

}  // namespace

std::unique_ptr<Bot> make_bot(Builtin kind, const Geometry& geometry, std::uint64_t seed,
                              const BuiltinSettings* settings) {
  const BuiltinSettings given = settings != nullptr ? *settings : BuiltinSettings();
  switch (kind) {
    case Builtin::random: return std::make_unique<RandomBot>(seed);
    case Builtin::greedy: return std::make_unique<GreedyBot>(seed);
    case Builtin::flood: return std::make_unique<FloodBot>(geometry, seed, given.flood);
    case Builtin::chaser: return std::make_unique<ChaserBot>(geometry, seed);
    case Builtin::search: return std::make_unique<SearchBot>(geometry, given.search);
    case Builtin::straight: break;
  }
  return std::make_unique<StraightBot>();
}

}  // namespace snakeladder
