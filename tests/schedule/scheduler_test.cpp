// Schedulers and the queue, driven with made-up results.
#include <gtest/gtest.h>

#include "runner/schedule/ladder_scheduler.hpp"
#include "runner/schedule/plan_scheduler.hpp"
#include "runner/schedule/sprt_scheduler.hpp"
#include "runner/schedule/sweep_scheduler.hpp"
#include "runner/schedule/tune_scheduler.hpp"
#include "tests/schedule/simulator.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

TEST(PlanScheduler, EndsWithTheSameMatchesHoweverOftenItIsKilled) {
  const Plan plan({}, {"round-robin", 0, 0, 4, ids_up_to(5)}, std::array{ScenarioId{0}},
                  {3, 7, {{.players = 3}}});
  const auto play = [&](Simulator& simulator, std::size_t most, std::uint64_t seed, bool killed) {
    PlanScheduler scheduler(plan, {}, entrants_up_to(5));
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
  for (const OpponentPool& pool : {pool_of(1, 1, 2), pool_of(1, 3, 4), pool_of(2, 4, 3)}) {
    const auto tally_after = [&](std::uint64_t seed, int kills) {
      Simulator simulator;
      for (int call = 0;; ++call) {
        SprtScheduler scheduler({}, pool, ids_up_to(int(pool.setup().candidates)));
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
      EXPECT_EQ(tally.log_likelihood_ratio, expected.log_likelihood_ratio);
      EXPECT_EQ(tally.losses, expected.losses);
    }
  }
}

TEST(TuneScheduler, FindsOneAnswerInAnyOrderAndAfterAnyKill) {
  for (const OpponentPool& pool : {pool_of(1, 1, 2), pool_of(1, 2, 3), pool_of(2, 2, 2)}) {
    const auto answer_after = [&](std::uint64_t seed, int kills) {
      Simulator simulator;
      for (int call = 0;; ++call) {
        TuneScheduler scheduler(pool, ids_up_to(int(pool.setup().candidates)),
                                {{"flaw", -900, 2000}}, {{"flaw", ParamValue::of_integer(700)}},
                                TunePlan::of({.budget = 2640}, pool));
        simulator.play(scheduler, 2, call < kills ? 850 : 100'000, seed, call < kills);
        if (call == kills) {
          EXPECT_EQ(simulator.stored.size(), 2640U);
          EXPECT_EQ(scheduler.gain().verdict, TuneGain::Verdict::better);
          return scheduler.answer().at("flaw").as_number();
        }
      }
    };
    const double expected = answer_after(0, 0);
    EXPECT_NEAR(expected, 0, 120);
    EXPECT_EQ(answer_after(1, 1), expected);
    EXPECT_EQ(answer_after(2, 3), expected);
  }
}

struct LadderSchedulerTest : testing::Test {
  std::unique_ptr<LadderScheduler> ladder(int bots, int players, const Goal& goal = {}) {
    const auto last =
        simulator.stored.empty() ? std::nullopt : std::optional(simulator.stored.rbegin()->first);
    const auto assess = [this, bots] {
      in_play_at_looks.push_back(simulator.in_play);
      Assessment assessment;
      for (const EntrantId bot : ids_up_to(bots)) {
        assessment.errors[bot] = 680 / std::sqrt(double(simulator.matches_of(bot)));
      }
      return assessment;
    };
    auto scheduler = std::make_unique<LadderScheduler>(LadderScheduler::Setup{
        scenarios.empty() ? std::vector{Scenario{.players = players}} : scenarios,
        players,
        1,
        {},
        GroupId{last ? number(*last) / players + 1 : 0},
        goal,
        assess,
        [this](const std::string& line) { said += line + '\n'; },
        [this] { return now; }});
    scheduler->set_field(entrants_up_to(bots), ids_up_to(bots));
    return scheduler;
  }

  std::vector<Scenario> scenarios;
  Simulator simulator;
  std::string said;
  std::vector<std::size_t> in_play_at_looks;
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

TEST_F(LadderSchedulerTest, LooksAtItsGoalDuringPlayAndConfirmsItOnAllResults) {
  const auto scheduler = ladder(4, 2, {.error = 40});
  simulator.play(*scheduler, 2, 100'000);
  EXPECT_TRUE(scheduler->conclude());
  EXPECT_GT(in_play_at_looks.at(1), 0U);
  EXPECT_EQ(in_play_at_looks.back(), 0U);
  // 289 matches each.
  EXPECT_NEAR(double(simulator.stored.size()), 620, 42);
  const std::size_t played = simulator.stored.size();
  simulator.play(*ladder(4, 2, {.error = 40}), 2, 100'000);
  EXPECT_EQ(simulator.stored.size(), played);
}

TEST(LadderScheduler, PlaysOnIfTheLastResultsUndoItsGoal) {
  Simulator simulator;
  // The goal holds from 100 matches on, except at the first look with all results in.
  std::size_t undone_at = 0;
  const auto assess = [&] {
    const std::size_t matches = simulator.stored.size();
    undone_at = undone_at == 0 && simulator.in_play == 0 ? matches : undone_at;
    const double error = matches >= 100 && matches != undone_at ? 39 : 41;
    return Assessment{{{EntrantId{0}, error}, {EntrantId{1}, error}}};
  };
  LadderScheduler scheduler({.scenarios = {Scenario()}, .goal = {.error = 40}, .assess = assess});
  scheduler.set_field(entrants_up_to(2), ids_up_to(2));
  simulator.play(scheduler, 2, 1000);
  EXPECT_GE(undone_at, 100U);
  EXPECT_GT(simulator.stored.size(), undone_at);
  EXPECT_LT(simulator.stored.size(), 200U);
}

TEST_F(LadderSchedulerTest, GivesEachScenarioTheSameWeightOfMatches) {
  scenarios = {{ScenarioId{0}, "duel", 2}, {ScenarioId{1}, "melee", 8}};
  simulator.play(*ladder(10, 2), 2, 5000);
  std::array<double, 2> weights{};
  for (const auto& [id, match] : simulator.stored) {
    weights[index(match.scenario)] += match_weight(match.seats.size());
  }
  EXPECT_NEAR(weights[0] / weights[1], 1, 0.1);
}

TEST(SweepScheduler, GivesAllCandidatesTheSameTablesThroughKillsAndALongerGrid) {
  const std::vector<Scenario> scenarios{{ScenarioId{0}, "duel", 2}, {ScenarioId{1}, "melee", 4}};
  const Entrants opponents{EntrantId{3}, EntrantId{4}, EntrantId{5}, EntrantId{6}, EntrantId{7}};
  Simulator simulator;
  const auto sweep = [&](int candidates, GroupId first, std::size_t most, bool killed) {
    const OpponentPool pool(
        {"sweep", opponents, scenarios, candidates, 2, 1, first, entrants_up_to(8)});
    SweepScheduler scheduler(pool, ids_up_to(candidates), 20);
    simulator.play(scheduler, 2, most, most, killed);
    return scheduler.figures(candidates - 1, {});
  };
  for (const std::size_t most : {101, 57, 300}) {
    sweep(2, {}, most, true);
  }
  const auto figures = sweep(3, GroupId{100'000}, 100'000, false);
  EXPECT_EQ(figures.matches, 20 * 5 * (2 + 4));
  EXPECT_EQ(simulator.stored.size(), 3U * 600);
  EXPECT_LT(figures.gain.value().size + figures.gain.value().error, 0);

  std::map<EntrantId, std::multiset<std::tuple<Seed, Seat, Entrants>>> met;
  for (const auto& [id, match] : simulator.stored) {
    Entrants seats;
    std::ranges::transform(match.seats, std::back_inserter(seats), &SeatRecord::entrant);
    const auto candidate = std::ranges::min_element(seats);
    const EntrantId bot = std::exchange(*candidate, {});
    met[bot].emplace(match.seed, candidate - seats.begin(), seats);
  }
  EXPECT_TRUE(met[EntrantId{0}] == met[EntrantId{1}] && met[EntrantId{0}] == met[EntrantId{2}]);
}

}  // namespace

}  // namespace snakeladder
