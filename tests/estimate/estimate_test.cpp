#include <fmt/format.h>
#include <gtest/gtest.h>

#include "runner/estimate/match_times.hpp"
#include "runner/estimate/rehearsal.hpp"
#include "runner/schedule/contest_scheduler.hpp"
#include "runner/schedule/plan_scheduler.hpp"

namespace snakeladder {
namespace {

class EstimateTest : public testing::Test {
 protected:
  // `keys` go at the top of a config of so many built-in bots.
  const Preview& preview_of(int bots, std::string keys) {
    for (int bot = 0; bot < bots; ++bot) {
      keys += fmt::format("\n[[bot]]\nname = 'bot{}'\nbuiltin = 'flood'", bot);
    }
    config_ = parse_config(std::move(keys), folder_.path() / "cup.toml", Need::full_table);
    return preview_.emplace(config_, config_.default_database(),
                            build_for_preview(config_, builder()).ready);
  }

  BotBuilder builder() const { return {config_, config_.default_database(), {}}; }

  static Group duel(int one, int other) { return {.seats = {EntrantId{one}, EntrantId{other}}}; }

  static PilotMatch timed(int one, int other, double seconds, int ticks = 100) {
    return {{.ticks = ticks, .seats = {{Score(), EntrantId{one}}, {Score(), EntrantId{other}}}},
            seconds};
  }

  // Each match takes ten seconds.
  static Rehearsal::Setup steady(std::int64_t workers) {
    return {.workers = workers,
            .matches_to_rehearse = 1000,
            .play = [](const Rotation& /*rotation*/, MatchRecord& /*match*/) { return 10.0; }};
  }

  static Extent rehearse_plan(const Preview& preview, const Rehearsal::Setup& setup) {
    const Plan plan = preview.plan();
    PlanScheduler scheduler(plan, {}, preview.entrants);
    return Rehearsal(preview, setup).play(scheduler, double(preview.missing_matches({})));
  }

 private:
  TemporaryFolder folder_{fs::temp_directory_path(), "estimate-test-"};
  Config config_;
  std::optional<Preview> preview_;
};

TEST_F(EstimateTest, MatchesGoInWavesOfAsManyAsThereAreWorkers) {
  const Preview& preview = preview_of(3, "rounds = 1");
  EXPECT_EQ(rehearse_plan(preview, steady(4)).seconds, 20);
  EXPECT_EQ(rehearse_plan(preview, steady(4)).worker_seconds, 60);
  EXPECT_EQ(rehearse_plan(preview, steady(1000)).seconds, 10);
  Rehearsal::Setup limited = steady(2);
  limited.last_start = 11;
  EXPECT_EQ(rehearse_plan(preview, limited).matches, 4);
  EXPECT_EQ(rehearse_plan(preview, limited).seconds, 20);
}

TEST_F(EstimateTest, ALongPlanGoesOnAtThePaceOfItsWorkersOrItsWriter) {
  const Preview& preview = preview_of(2, "rounds = 500000");
  Rehearsal::Setup setup = steady(100);
  EXPECT_EQ(rehearse_plan(preview, setup).matches, 1e6);
  EXPECT_NEAR(rehearse_plan(preview, setup).seconds, 1e5, 1);
  setup.write_seconds = 1;
  EXPECT_NEAR(rehearse_plan(preview, setup).seconds, 1e6, 10);
}

TEST_F(EstimateTest, AKnockoutTakesAsLongAsItsRounds) {
  const Preview& preview = preview_of(8, "format = 'knockout'\nrounds = 1");
  const std::unique_ptr<Contest> contest = Contest::make(preview.contest());
  ContestScheduler scheduler(*contest, 1, preview.entrants);
  const Extent extent = Rehearsal(preview, steady(1000)).play(scheduler, 14);
  EXPECT_EQ(extent.matches, 14);
  EXPECT_EQ(extent.seconds, 30);
}

TEST_F(EstimateTest, ATableThatThePilotLacksGoesByItsSlowestBot) {
  const Pilot pilot{
      {timed(0, 1, 9), timed(0, 2, 9), timed(1, 2, 1), timed(3, 1, 1), timed(3, 4, 1)}};
  const MatchTimes times(pilot, preview_of(5, ""));
  Random random(1);
  EXPECT_EQ(times.draw(duel(4, 0), random), 9);
  EXPECT_EQ(times.draw(duel(4, 2), random), 1);
}

TEST_F(EstimateTest, ACutMatchLastsAsLongAsThoseThatGotFurther) {
  const Preview& preview = preview_of(4, "");
  Pilot pilot{{timed(0, 1, 10), timed(2, 3, 1, 50)}};
  pilot.matches.front().seconds_per_tick = 0.1;
  Random random(1);
  EXPECT_DOUBLE_EQ(MatchTimes(pilot, preview).draw(duel(0, 1), random), 100);
  EXPECT_TRUE(MatchTimes(pilot, preview).lengths_are_guessed());
  // With one match of max_ticks, these have a mean of 280 ticks.
  pilot.matches.insert(pilot.matches.end(), 9, timed(2, 3, 1, 200));
  EXPECT_DOUBLE_EQ(MatchTimes(pilot, preview).draw(duel(0, 1), random), 28);
  EXPECT_FALSE(MatchTimes(pilot, preview).lengths_are_guessed());
}

TEST_F(EstimateTest, APilotWhoseTimeIsUpCutsItsMatchShort) {
  const Preview& preview =
      preview_of(1, "players = 1\n[board]\nwidth = 99\nheight = 99\napples = 0");
  const Pilot pilot =
      play_pilot(preview, builder().sandbox(), {{.seats = {EntrantId{0}}}}, {.seconds = 0});
  ASSERT_EQ(pilot.matches.size(), 1U);
  EXPECT_EQ(pilot.matches.front().record.ticks, 256);
  EXPECT_GT(pilot.matches.front().seconds_per_tick.value_or(0), 0);
}

}  // namespace
}  // namespace snakeladder
