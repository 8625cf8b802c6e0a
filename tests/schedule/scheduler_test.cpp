// Schedulers and the queue, driven with made-up results.
#include <gtest/gtest.h>

#include "runner/schedule/ladder_scheduler.hpp"
#include "runner/schedule/match_queue.hpp"
#include "runner/schedule/plan_scheduler.hpp"
#include "runner/schedule/sprt_scheduler.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;
using Stored = std::map<MatchId, MatchRecord>;

std::vector<Entrant> entrants_up_to(int count) {
  std::vector<Entrant> entrants;
  while (std::ssize(entrants) < count) {
    entrants.push_back({EntrantId{std::ssize(entrants)}, "bot" + std::to_string(entrants.size())});
  }
  return entrants;
}

Entrants ids_up_to(int count) {
  Entrants ids(count);
  std::ranges::transform(entrants_up_to(count), ids.begin(), &Entrant::id);
  return ids;
}

// Plays like a runner with eight workers whose matches end in any order. A result depends on the
// match alone, and lower ids are stronger.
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

TEST(PlanScheduler, EndsWithTheSameMatchesHoweverOftenItIsKilled) {
  const Plan plan({}, {"round-robin", 0, 0, 4, ids_up_to(5)}, 3, 7, std::nullopt);
  const auto play = [&](Simulator& simulator, std::size_t most, std::uint64_t seed, bool killed) {
    PlanScheduler scheduler(plan, {}, 7, entrants_up_to(5));
    simulator.play(scheduler, 3, most, seed, killed);
  };
  Simulator whole;
  play(whole, 1000, 1, false);
  EXPECT_EQ(whole.stored.size(), 120U);
  Simulator broken_off;
  for (std::uint64_t seed = 0; seed < 7; ++seed) {
    play(broken_off, 19, seed, true);
  }
  EXPECT_LT(broken_off.stored.size(), 120U);
  play(broken_off, 1000, 1, false);
  EXPECT_EQ(broken_off.seatings(), whole.seatings());
}

TEST(SprtScheduler, GivesOneVerdictInAnyOrderAndAfterAnyKill) {
  const auto tally_after = [](std::uint64_t seed, int kills) {
    Simulator simulator;
    for (int call = 0;; ++call) {
      SprtScheduler scheduler({}, {EntrantId{0}, EntrantId{1}}, 1, entrants_up_to(2));
      simulator.play(scheduler, 2, call < kills ? 31 : 100'000, seed, call < kills);
      if (call == kills) {
        return scheduler.tally();
      }
    }
  };
  const SprtTally expected = tally_after(0, 0);
  EXPECT_EQ(expected.verdict, Verdict::h1);
  for (std::uint64_t seed = 1; seed < 6; ++seed) {
    const SprtTally tally = tally_after(seed, static_cast<int>(seed));
    EXPECT_EQ(tally.counts, expected.counts);
    EXPECT_EQ(tally.losses, expected.losses);
  }
}

struct LadderSchedulerTest : testing::Test {
  std::unique_ptr<LadderScheduler> ladder(int bots, int players, const Goal& goal = {}) {
    const auto last =
        simulator.stored.empty() ? std::nullopt : std::optional(simulator.stored.rbegin()->first);
    const auto assess = [this, bots] {
      EXPECT_EQ(simulator.in_play, 0U);
      Assessment assessment;
      for (const EntrantId bot : ids_up_to(bots)) {
        assessment.errors[bot] = 680 / std::sqrt(double(simulator.matches_of(bot)));
      }
      return assessment;
    };
    auto scheduler = std::make_unique<LadderScheduler>(
        LadderScheduler::Setup{players,
                               1,
                               {},
                               first_free_group({}, players, last),
                               goal,
                               assess,
                               [this](const std::string& line) { said += line + '\n'; },
                               [this] { return now; }});
    scheduler->set_field(entrants_up_to(bots), ids_up_to(bots));
    return scheduler;
  }

  Simulator simulator;
  std::string said;
  ForfeitBench::Time now;
};

TEST_F(LadderSchedulerTest, FinishesTheGroupsThatWereCutShort) {
  simulator.play(*ladder(6, 4), 4, 50, 1, true);
  std::map<GroupId, int> begun;
  for (const auto& [id, match] : simulator.stored) {
    ++begun[match.group];
  }
  std::size_t missing = 0;
  for (const auto& [group, matches] : begun) {
    missing += 4 - matches;
  }
  ASSERT_GT(missing, 0U);
  simulator.play(*ladder(6, 4), 4, missing);
  EXPECT_EQ(simulator.stored.size(), 4 * begun.size());
  EXPECT_EQ(simulator.stored.rbegin()->second.group, begun.rbegin()->first);
}

TEST_F(LadderSchedulerTest, BenchesABrokenBotAndRetriesItRarely) {
  const EntrantId broken{3};
  simulator.broken = broken;
  const auto scheduler = ladder(5, 2);
  const auto play_on = [&] {
    simulator.stored.clear();
    simulator.play(*scheduler, 2, 600);
    return simulator.matches_of(broken);
  };
  EXPECT_NEAR(double(play_on()), 24, 4);
  EXPECT_NE(said.find("bot3 is benched"), std::string::npos);
  EXPECT_NE(said.find("exit (exited with status 1)\n    | SyntaxError"), std::string::npos);
  for (const auto& [wait, matches] :
       {std::pair(19s, 0), std::pair(1s, 2), std::pair(59s, 0), std::pair(1s, 2)}) {
    now += wait;
    EXPECT_EQ(play_on(), matches);
  }
  simulator.broken.reset();
  now += 3min;
  EXPECT_GT(play_on(), 100);
  EXPECT_NE(said.find("bot3 has finished a match"), std::string::npos);
}

TEST_F(LadderSchedulerTest, PlaysOnWithBenchedBotsRatherThanStall) {
  simulator.broken = EntrantId{1};
  simulator.play(*ladder(2, 2), 2, 100);
  EXPECT_EQ(simulator.stored.size(), 100U);
  EXPECT_NE(said.find("too few bots"), std::string::npos);
}

TEST_F(LadderSchedulerTest, WaitsForAllResultsBeforeItJudgesItsGoal) {
  const auto scheduler = ladder(4, 2, {.error = 40});
  simulator.play(*scheduler, 2, 100'000);
  EXPECT_TRUE(scheduler->conclude());
  // 289 matches each.
  EXPECT_NEAR(double(simulator.stored.size()), 620, 42);
  const std::size_t played = simulator.stored.size();
  simulator.play(*ladder(4, 2, {.error = 40}), 2, 100'000);
  EXPECT_EQ(simulator.stored.size(), played);
}

}  // namespace
}  // namespace snakeladder
