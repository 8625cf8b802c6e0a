// Bots and results for schedulers, without any game.
#pragma once

#include "engine/random.hpp"
#include "runner/schedule/match_queue.hpp"
#include "runner/schedule/opponent_pool.hpp"

namespace snakeladder {

inline std::vector<Entrant> entrants_up_to(int count) {
  std::vector<Entrant> entrants;
  while (std::ssize(entrants) < count) {
    entrants.push_back({EntrantId{std::ssize(entrants)}, "bot" + std::to_string(entrants.size())});
  }
  return entrants;
}

inline Entrants ids_up_to(int count) {
  Entrants ids(count);
  std::ranges::transform(entrants_up_to(count), ids.begin(), &Entrant::id);
  return ids;
}

inline OpponentPool pool_of(int candidates, int opponents, int players, std::int64_t seed = 1) {
  Entrants pool = ids_up_to(candidates + opponents);
  pool.erase(pool.begin(), pool.begin() + candidates);
  return OpponentPool({"test",
                       pool,
                       {{.players = players}},
                       candidates,
                       2,
                       seed,
                       {},
                       entrants_up_to(candidates + opponents)});
}

// A result depends on the match alone. Each id is weaker than the one before by `step`, where luck
// spans 1,000. Any trial parameter is best at 0.
inline MatchRecord made_up_result(const Rotation& next, std::size_t step = 100) {
  const Group& group = *next.group;
  MatchRecord match{next.id, group.id, group.scenario, group.round, group.seed};
  Random luck(index(group.seed) + next.rotation);
  for (Seat seat = 0; seat < group.seats.size(); ++seat) {
    SeatRecord& record = match.seats.emplace_back();
    record.entrant = next.entrant_in(seat);
    record.place = static_cast<int>(step * index(record.entrant) + luck.below(1000));
    if (!group.trial_params.empty()) {
      for (const auto& [name, flaw] : group.trial_params[next.place_of_seat(seat)]) {
        record.place += static_cast<int>(std::abs(flaw.as_number()));
      }
    }
  }
  return match;
}

}  // namespace snakeladder
