// Schedulers on many slots, in simulated time. statistics_bench has the same with more worlds.
#include <gtest/gtest.h>

#include "tests/schedule/timed_ladder.hpp"

namespace snakeladder {
namespace {

double busy_beside_run(const std::function<SlotUse(const SimulatedSlots&)>& play, int worlds) {
  const BusyRecord record = record_of_slots(play, {.count = 128}, worlds);
  return record.busy / record.busy_in_run;
}

TEST(BusySlots, ALadderKeepsNineTenthsAsManyAsRun) {
  for (const Goal& goal : {Goal{.best = BestBots{1}}, Goal{.error = 80}}) {
    const auto play = [&](const SimulatedSlots& slots) {
      const TimedLadder ladder(spread_field(), goal, slots);
      EXPECT_EQ(ladder.matches_at_last_look, ladder.use.matches);
      return ladder.use;
    };
    EXPECT_GT(busy_beside_run(play, 4), 0.9);
  }
}

TEST(BusySlots, ExperimentsKeepNineTenthsAsManyAsRun) {
  EXPECT_GT(busy_beside_run([](const SimulatedSlots& slots) { return timed_tune(8800, slots); }, 3),
            0.9);
  EXPECT_GT(busy_beside_run([](const SimulatedSlots& slots) { return timed_sprt(20, slots); }, 3),
            0.9);
  EXPECT_GT(busy_beside_run([](const SimulatedSlots& slots) { return timed_sweep(50, slots); }, 3),
            0.9);
}

constexpr std::array unsteady_slots{SimulatedSlots{128, 1, 0.01},
                                    SimulatedSlots{600, 2, 0.05, true}, SimulatedSlots{5000, 3}};

TEST(UnsteadySlots, DoNotChangeATestsVerdict) {
  for (const OpponentPool& pool : {pool_of(1, 1, 2), pool_of(2, 3, 2)}) {
    const auto lines_on = [&](const SimulatedSlots& slots) {
      const Hypotheses hypotheses{.elo1 = 30};
      SprtScheduler scheduler(hypotheses, pool, ids_up_to(int(pool.setup().candidates)));
      play_timed(scheduler, slots);
      EXPECT_TRUE(scheduler.is_decided());
      return verdict_lines(scheduler.tally(), hypotheses);
    };
    const std::vector<std::string> expected = lines_on({.count = 1});
    for (const SimulatedSlots& slots : unsteady_slots) {
      EXPECT_EQ(lines_on(slots), expected) << slots.count;
    }
  }
}

TEST(UnsteadySlots, DoNotChangeASearch) {
  for (const OpponentPool& pool : {pool_of(1, 1, 2), pool_of(2, 2, 2)}) {
    const auto search_on = [&](const SimulatedSlots& slots) {
      TuneScheduler scheduler = made_up_search(pool, 4400);
      std::map<MatchId, std::vector<Params>> tried;
      TimedPlay(scheduler, 2, slots).play([&](const Rotation& next) {
        tried[next.id] = next.group->trial_params;
        return made_up_result(next, 0);
      });
      EXPECT_EQ(tried.size(), 4400U);
      return std::pair(tried, scheduler.status().summary);
    };
    const auto expected = search_on({.count = 1});
    for (const SimulatedSlots& slots : unsteady_slots) {
      EXPECT_TRUE(search_on(slots) == expected) << slots.count;
    }
  }
}

TEST(UnsteadySlots, DoNotKeepALadderFromItsGoal) {
  for (const SimulatedSlots& slots : unsteady_slots) {
    const TimedLadder ladder({"", spread(8, 100)}, {.error = 40, .best = BestBots{2}}, slots);
    EXPECT_EQ(ladder.matches_at_last_look, ladder.use.matches) << slots.count;
  }
}

}  // namespace
}  // namespace snakeladder
