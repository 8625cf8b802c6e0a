#include <gtest/gtest.h>

#include <bit>
#include <numeric>
#include <set>

#include "runner/schedule/contest_scheduler.hpp"
#include "runner/schedule/swiss_seating.hpp"
#include "tests/schedule/simulator.hpp"

namespace snakeladder {
namespace {

ContestStandings play_contest_in(Simulator& simulator, const char* format, int bots, int players,
                                 int rounds, std::size_t most = 1'000'000) {
  const auto contest = Contest::make(
      {find_format(format), ids_up_to(bots), {{.players = players}}, rounds, players});
  ContestScheduler scheduler(*contest, 1, entrants_up_to(bots));
  simulator.play(scheduler, players, most, most, true);
  return contest->standings();
}

// The most by which one pair has met more often than another.
int spread_of_meetings(const Simulator& simulator, int bots) {
  std::map<std::pair<EntrantId, EntrantId>, std::set<GroupId>> meetings;
  for (const auto& [id, match] : simulator.stored) {
    for (const SeatRecord& one : match.seats) {
      for (const SeatRecord& other : match.seats) {
        if (one.entrant < other.entrant) {
          meetings[{one.entrant, other.entrant}].insert(match.group);
        }
      }
    }
  }
  std::set<int> counts;
  if (std::ssize(meetings) < bots * (bots - 1) / 2) {
    counts.insert(0);
  }
  for (const auto& [pair, groups] : meetings) {
    counts.insert(static_cast<int>(groups.size()));
  }
  return *counts.rbegin() - *counts.begin();
}

TEST(Swiss, BecomesARoundRobinWithoutARematch) {
  for (int bots = 2; bots <= 16; ++bots) {
    Simulator simulator;
    play_contest_in(simulator, "swiss", bots, 2, 2 * (bots - 1 + bots % 2));
    EXPECT_EQ(spread_of_meetings(simulator, bots), 0) << bots;
  }
}

TEST(Swiss, HasNoRematchInLargeFieldsAndAtLargerTables) {
  for (const auto& [bots, players, rounds] :
       {std::tuple(201, 2, 30), std::tuple(41, 3, 6), std::tuple(100, 4, 8)}) {
    Simulator simulator;
    play_contest_in(simulator, "swiss", bots, players, rounds);
    EXPECT_EQ(spread_of_meetings(simulator, bots), 1) << bots;
  }
}

TEST(Swiss, HasAsFewRematchesAsAnyPairing) {
  Random random(5);
  for (int trial = 0; trial < 300; ++trial) {
    constexpr std::size_t bots = 8;
    SwissHistory history(bots);
    for (std::size_t one = 2; one < bots; ++one) {
      for (std::size_t other = 0; other < one; ++other) {
        history.meetings(one, other) = history.meetings(other, one) = random.below(4) > 0 ? 1 : 0;
      }
    }
    const auto rematches = [&](const std::vector<std::size_t>& seated) {
      int sum = 0;
      for (std::size_t at = 0; at < bots; at += 2) {
        sum += history.meetings(seated[at], seated[at + 1]);
      }
      return sum;
    };
    std::vector<std::size_t> order(bots);
    std::iota(order.begin(), order.end(), 0);
    const std::vector<std::size_t> seated = seat_swiss_round(order, 2, history);
    ASSERT_TRUE(std::ranges::is_permutation(seated, order));
    int fewest = rematches(order);
    while (std::next_permutation(order.begin() + 1, order.end())) {
      fewest = std::min(fewest, rematches(order));
    }
    ASSERT_EQ(rematches(seated), fewest);
  }
}

TEST(Swiss, PairsNeighboursAndGivesTheByeToTheLast) {
  SwissHistory history(7);
  history.meetings(3, 1) = history.meetings(1, 3) = 1;
  history.byes[5] = 1;
  EXPECT_EQ(seat_swiss_round({3, 1, 4, 0, 2, 6, 5}, 2, history),
            (std::vector<std::size_t>{3, 4, 1, 0, 2, 5}));
}

TEST(Contest, EndsTheSameHoweverOftenItIsKilled) {
  for (const auto& [format, players] :
       {std::pair("swiss", 2), std::pair("swiss", 5), std::pair("knockout", 2),
        std::pair("double-elimination", 2)}) {
    Simulator whole;
    Simulator killed;
    play_contest_in(whole, format, 13, players, 4);
    for (std::size_t call = 0; call < 60; ++call) {
      play_contest_in(killed, format, 13, players, 4, 9 + call % 7);
    }
    play_contest_in(killed, format, 13, players, 4);
    EXPECT_EQ(killed.seatings(), whole.seatings());
  }
}

TEST(Knockout, GoesBySeedWhenTheBetterSeedAlwaysWins) {
  for (int bots = 2; bots <= 20; ++bots) {
    Simulator simulator;
    const ContestStandings standings = play_contest_in(simulator, "knockout", bots, 2, 400);
    EXPECT_EQ(std::ssize(simulator.stored), 800 * (bots - 1));
    for (const auto& [bot, place] : standings.places) {
      EXPECT_EQ(place.points, standings.rounds - std::int64_t(std::bit_width(index(bot))));
    }
  }
}

// With one group to a duel there are many upsets, so some of these need the decider.
TEST(DoubleElimination, PutsOutEachBotButTheChampionAtItsSecondLoss) {
  int deciders = 0;
  for (int bots = 2; bots <= 40; ++bots) {
    Simulator simulator;
    const ContestStandings standings = play_contest_in(simulator, "double-elimination", bots, 2, 1);
    EXPECT_EQ(standings.rounds_ended, standings.rounds) << bots;
    std::map<EntrantId, int> losses;
    std::size_t duels = 0;
    for (const ContestStandings::Pairing& duel : standings.bracket) {
      if (duel.scores) {
        ++duels;
        ++losses[duel.sides[duel.winner == duel.sides[0] ? 1 : 0].value()];
      }
    }
    const bool had_decider = standings.bracket.back().stage == "decider";
    deciders += had_decider ? 1 : 0;
    EXPECT_EQ(simulator.stored.size(), 2 * duels);
    const EntrantId champion = standings.bracket.back().winner.value();
    for (const EntrantId bot : standings.roster) {
      EXPECT_EQ(losses[bot], bot != champion ? 2 : int{had_decider}) << bots;
    }
  }
  EXPECT_GT(deciders, 0);
}

TEST(DoubleElimination, PlacesBySeedWhenTheBetterSeedAlwaysWins) {
  Simulator simulator;
  const ContestStandings standings = play_contest_in(simulator, "double-elimination", 8, 2, 400);
  std::vector<std::string> reached;
  for (const auto& [bot, place] : standings.places) {
    reached.push_back(std::get<std::string>(place.cells.front()));
  }
  EXPECT_EQ(reached,
            (std::vector<std::string>{"champion", "grand final", "losers' final", "losers' round 3",
                                      "losers' round 2", "losers' round 2", "losers' round 1",
                                      "losers' round 1"}));
}

}  // namespace
}  // namespace snakeladder
