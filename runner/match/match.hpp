#pragma once

#include <functional>

#include "runner/base/clocks.hpp"
#include "runner/match/external_bot.hpp"
#include "runner/values/seat_end.hpp"

namespace snakeladder {

struct MatchResult {
  int ticks = 0;
  std::vector<Score> scores;
  std::vector<SeatEnd> ends;
  std::vector<ProcessReport> reports;  // by seat; it may be empty if all bots are built in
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

// Plays on from any game, which draws the new apples. The bots' own seeds are made from `seed`, and
// a dead seat's bot is not started. The result's replay has only the ticks that were played here.
MatchResult play_match_from(Game game, std::span<const Contestant* const> seats, std::uint64_t seed,
                            const MatchSettings& settings, const WorkerContext& worker,
                            const MatchObservers& observers);

struct LoneMove {
  Order order;
  ProcessReport report{};
};

// Gets a bot's order for a living seat. To the bot, this is a match that ends after its first move.
LoneMove ask_for_move(const Game& game, Seat seat, const Contestant& bot, std::uint64_t seed,
                      const MatchSettings& settings, const WorkerContext& worker);

// Makes the context for a match that has the machine to itself.
WorkerContext worker_for_one_match(Launcher& launcher, std::size_t seats);

// Plays a built-in bot as a seat of the runner's own game.
class BuiltinSeat {
 public:
  BuiltinSeat(const Contestant& contestant, const Game& game, Seat seat, std::uint64_t match_seed);

  Order order(const Game& game, Seat seat) {
    const Duration start = is_timed_ ? own_processor_time() : Duration();
    const Order chosen{bot_->decide(game, seat, &game.ferret().pose()), algorithm_};
    processor_time_ += is_timed_ ? own_processor_time() - start : Duration();
    return chosen;
  }

  // Only the search is timed. The other bots take about as long for a move as the clock to be read.
  Duration processor_time() const { return processor_time_; }

 private:
  std::unique_ptr<Bot> bot_;
  Algorithm algorithm_;
  bool is_timed_;
  Duration processor_time_{};
};

}  // namespace snakeladder
