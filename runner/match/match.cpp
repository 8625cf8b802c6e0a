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
                    contestant.own_seed(match_seed, seat), contestant.builtin_settings.get())),
      algorithm_(bot_->algorithm().value_or(contestant.algorithm)),
      is_timed_(contestant.builtin == Builtin::search) {}

MatchResult play_match(std::span<const Contestant* const> seats, std::uint64_t seed,
                       const MatchSettings& settings, const WorkerContext& worker,
                       const MatchObservers& observers) {
  return play_match_from(Game::start(settings.rules, seats.size(), seed), seats, seed, settings,
                         worker, observers);
}

MatchResult play_match_from(Game game, std::span<const Contestant* const> seats, std::uint64_t seed,
                            const MatchSettings& settings, const WorkerContext& worker,
                            const MatchObservers& observers) {
  std::vector<std::optional<BuiltinSeat>> builtins(seats.size());
  SeatSet built_in = 0;
  std::optional<Exchange> exchange;
  for (SeatSet rest = game.alive(); rest != 0;) {
    const Seat seat = pop_seat(rest);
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

  // This gives the ticks in which to look for an interrupt. A bot that searches may take long over
  // each.
  const int look_mask =
      std::ranges::count(seats, Builtin::search, &Contestant::builtin) > 0 ? 0 : 63;
  MatchResult result;
  result.ferret_trail.reserve(std::min(game.rules().max_ticks, 256));
  ReplayWriter replay;
  std::vector<Order> orders(seats.size());
  for (;;) {
    if (observers.watch) {
      observers.watch(game);
    }
    if (game.over()) {
      break;
    }
    if ((game.ticks() & look_mask) == look_mask) {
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
  result.ends.reserve(game.seats());
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    result.ends.push_back(SeatEnd::of(game.player(seat)));
  }
  result.replay = std::move(replay).finish();
  if (exchange) {
    result.reports = exchange->finish();
  }
  for (SeatSet rest = built_in; rest != 0;) {
    const Seat seat = pop_seat(rest);
    if (const Duration time = builtins[seat]->processor_time(); time > Duration()) {
      result.reports.resize(seats.size());
      result.reports[seat].processor_time = time;
    }
  }
  return result;
}

LoneMove ask_for_move(const Game& game, Seat seat, const Contestant& bot, std::uint64_t seed,
                      const MatchSettings& settings, const WorkerContext& worker) {
  if (bot.builtin) {
    return {BuiltinSeat(bot, game, seat, seed).order(game, seat)};
  }
  Exchange exchange(game, settings, worker);
  exchange.seat(seat, bot, seed, nullptr);
  std::vector<Order> orders(game.seats());
  exchange.collect(orders);
  return {orders[seat], std::move(exchange.finish()[seat])};
}

}  // namespace snakeladder
