// Drives a scheduler and the queue with made-up results.
#pragma once

#include <gtest/gtest.h>

#include "tests/schedule/made_up.hpp"

namespace snakeladder {

using Stored = std::map<MatchId, MatchRecord>;

// Plays like a runner with eight workers whose matches end in any order.
struct Simulator {
  std::optional<EntrantId> broken;
  Stored stored;
  std::size_t in_play = 0;

  MatchRecord result_of(const Rotation& next) const {
    MatchRecord match = made_up_result(next);
    for (Seat seat = 0; seat < match.seats.size(); ++seat) {
      SeatRecord& record = match.seats[seat];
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
