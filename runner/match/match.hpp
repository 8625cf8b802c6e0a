#pragma once

#include <functional>

#include "runner/match/external_bot.hpp"

namespace snakeladder {

struct MatchResult {
  int ticks = 0;
  std::vector<Score> scores;
  std::vector<ProcessReport> reports;  // by seat; empty if all bots are built in
  std::string replay;
  std::vector<int> ferret_trail;  // the number of each cell that it stepped on
};

struct MatchObservers {
  std::function<void(const Game&)> watch;  // sees the start, and the end of every tick
  std::vector<Tap*> taps;                  // by seat, if any
};

// Throws Interrupted, or another exception for a fault of the host. A bot's fault is a result.
MatchResult play_match(std::span<const Contestant* const> seats, std::uint64_t seed,
                       const MatchSettings& settings, const WorkerContext& worker,
                       const MatchObservers& observers = {});

// Makes the context for a match that has the machine to itself.
WorkerContext worker_for_one_match(Launcher& launcher, std::size_t seats);

// Plays a built-in bot as a seat of the runner's own game.
class BuiltinSeat {
 public:
  BuiltinSeat(const Contestant& contestant, const Game& game, Seat seat, std::uint64_t match_seed);

  Order order(const Game& game, Seat seat) {
    return {bot_->decide(game, seat, &game.ferret().pose()), algorithm_};
  }

 private:
  std::unique_ptr<Bot> bot_;
  Algorithm algorithm_;
};

}  // namespace snakeladder
