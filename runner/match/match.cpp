#include "runner/match/match.hpp"

#include "engine/replay.hpp"
#include "runner/base/cores.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/match/exchange.hpp"

namespace snakeladder {

WorkerContext worker_for_one_match(Launcher& launcher, std::size_t seats) {
  const std::size_t cores = usable_cores().size();
  return {launcher, static_cast<int>(cores), static_cast<int>((seats + cores - 1) / cores)};
}

BuiltinSeat::BuiltinSeat(const Contestant& contestant, const Game& game, Seat seat,
                         std::uint64_t match_seed)
    : bot_(make_bot(contestant.builtin.value_or(Builtin::straight), game.geometry(),
                    contestant.own_seed(match_seed, seat), contestant.flood)),
      algorithm_(bot_->algorithm().value_or(contestant.algorithm)) {}

MatchResult play_match(std::span<const Contestant* const> seats, std::uint64_t seed,
                       const MatchSettings& settings, const WorkerContext& worker,
                       const MatchObservers& observers) {
  Game game = Game::start(settings.rules, seats.size(), seed);
  std::vector<std::optional<BuiltinSeat>> builtins(seats.size());
  SeatSet built_in = 0;
  std::optional<Exchange> exchange;
  for (Seat seat = 0; seat < seats.size(); ++seat) {
    if (seats[seat]->builtin) {
      builtins[seat].emplace(*seats[seat], game, seat, seed);
      built_in |= seat_bit(seat);
      continue;
    }
    if (!exchange) {
      exchange.emplace(game, settings, worker);
    }
    exchange->seat(seat, *seats[seat], seed,
                   observers.taps.empty() ? nullptr : observers.taps[seat]);
  }

  MatchResult result;
  result.ferret_trail.reserve(std::min(settings.rules.max_ticks, 256));
  ReplayWriter replay;
  std::vector<Order> orders(seats.size());
  for (;;) {
    if (observers.watch) {
      observers.watch(game);
    }
    if (game.over()) {
      break;
    }
    if (game.ticks() % 64 == 63) {
      abandon_if_interrupted();
    }
    if (exchange) {
      exchange->collect(orders);
    }
    for (SeatSet rest = built_in & game.alive(); rest != 0;) {
      const Seat seat = pop_seat(rest);
      orders[seat] = builtins[seat]->order(game, seat);
    }
    replay.record(game, orders);
    game.tick(orders);
    if (game.ferret().stepped()) {
      result.ferret_trail.push_back(game.geometry().number(game.ferret().pose().cell));
    }
  }

  result.ticks = game.ticks();
  result.scores = game.scores();
  result.replay = std::move(replay).finish();
  if (exchange) {
    result.reports = exchange->finish();
  }
  return result;
}

}  // namespace snakeladder
