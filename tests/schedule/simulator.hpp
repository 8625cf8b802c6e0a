// Drives a scheduler and the queue with made-up results.
#pragma once

#include <gtest/gtest.h>

#include "engine/random.hpp"
#include "runner/schedule/match_queue.hpp"
#include "runner/schedule/pairings.hpp"

namespace snakeladder {

using Stored = std::map<MatchId, MatchRecord>;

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

// Plays like a runner with eight workers whose matches end in any order. A result depends on the
// match alone, and lower ids are stronger. Any trial parameter is best at 0.
struct Simulator {
  std::optional<EntrantId> broken;
  Stored stored;
  std::size_t in_play = 0;

  MatchRecord result_of(const Rotation& next) const {
    const Group& group = *next.group;
    MatchRecord match{next.id, group.id, group.scenario, group.round, group.seed};
    Random luck(index(group.seed) + next.rotation);
    for (Seat seat = 0; seat < group.seats.size(); ++seat) {
      SeatRecord& record = match.seats.emplace_back();
      record.entrant = next.entrant_in(seat);
      record.place = static_cast<int>(100 * index(record.entrant) + luck.below(1000));
      if (!group.trial_params.empty()) {
        for (const auto& [name, flaw] : group.trial_params[next.place_of_seat(seat)]) {
          record.place += static_cast<int>(std::abs(flaw.as_number()));
        }
      }
      if (record.entrant == broken) {
        record.place = 100'000;
        record.death = Death::exit;
        match.forfeits.push_back({seat, {}, "exited with status 1", "SyntaxError"});
      }
    }
    return match;
  }

  // `killed`: the matches in play at the end are lost.
  void play(Scheduler& scheduler, int players, std::size_t most, std::uint64_t seed = 1,
            bool killed = false) {
    const Stored before = stored;
    MatchQueue queue(
        scheduler, players, [&](MatchId id) { return before.contains(id); }, [] { return false; });
    queue.resume([&](const auto& visit) {
      for (const auto& [id, match] : before) {
        visit(match);
      }
    });
    Random order(seed);
    std::vector<Rotation> playing;
    for (bool done = false;;) {
      while (!done && most > 0 && playing.size() < 8) {
        const auto next = queue.next();
        done = std::holds_alternative<Done>(next);
        if (!std::holds_alternative<Rotation>(next)) {
          ASSERT_TRUE(done || !playing.empty());
          break;
        }
        playing.push_back(std::get<Rotation>(next));
        --most;
      }
      if (playing.empty() || (killed && most == 0)) {
        break;
      }
      std::swap(playing.back(), playing[order.below(playing.size())]);
      const MatchRecord match = result_of(playing.back());
      playing.pop_back();
      in_play = playing.size();
      ASSERT_TRUE(stored.emplace(match.id, match).second);
      queue.on_match(match);
    }
    queue.finish();
  }

  auto seatings() const {
    std::vector<std::tuple<MatchId, Seed, EntrantId, int>> rows;
    for (const auto& [id, match] : stored) {
      for (const SeatRecord& seat : match.seats) {
        rows.emplace_back(id, match.seed, seat.entrant, seat.place);
      }
    }
    return rows;
  }

  std::int64_t matches_of(EntrantId bot) const {
    return std::ranges::count(seatings(), bot, [](const auto& row) { return std::get<2>(row); });
  }
};

}  // namespace snakeladder
