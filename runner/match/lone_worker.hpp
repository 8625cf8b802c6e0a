#pragma once

#include "runner/match/match.hpp"

namespace snakeladder {

// Plays matches one at a time, outside a tournament. As in a tournament, a bot with keep_alive
// hears `end` after its match, and is kept for the next.
class LoneWorker {
 public:
  // `busy_seats` is the number of bots that must share the cores.
  LoneWorker(Launcher& launcher, std::size_t busy_seats)
      : idle_({}), worker_(worker_for_one_match(launcher, busy_seats)) {
    worker_.idle = &idle_;
  }

  MatchResult play(std::span<const Contestant* const> seats, std::uint64_t seed,
                   const MatchSettings& settings, const MatchObservers& observers = {}) {
    return play_match(seats, seed, settings, worker_, observers);
  }

  MatchResult play_on(Game game, std::span<const Contestant* const> seats, std::uint64_t seed,
                      const MatchSettings& settings, const MatchObservers& observers) {
    return play_match_from(std::move(game), seats, seed, settings, worker_, observers);
  }

  LoneMove ask(const Game& game, Seat seat, const Contestant& bot, std::uint64_t seed,
               const MatchSettings& settings) {
    return ask_for_move(game, seat, bot, seed, settings, worker_);
  }

 private:
  IdleBots idle_;
  WorkerContext worker_;
};

}  // namespace snakeladder
