#include <gtest/gtest.h>

#include <limits>

#include "tests/rating/margin_simulation.hpp"

namespace snakeladder {
namespace {

TEST(PairedMargins, IntervalsCoverTheTrueGainOfEveryShape) {
  for (const MarginShape& shape : margin_shapes()) {
    EXPECT_GT(coverage_of_margins({{shape, 12}}, 400), 0.87) << shape.name;
    EXPECT_GT(coverage_of_margins({{shape, 120}}, 400), 0.9) << shape.name;
  }
  EXPECT_NEAR(coverage_of_margins({{margin_shapes().front(), 120}}, 1000), 0.955, 0.015);
}

TEST(PairedMargins, ScenariosCountEquallyAndEqualGamesLeaveADoubt) {
  PairedMargins uneven;
  PairedMargins same;
  for (int table = 0; table < 100; ++table) {
    uneven.add_table(table < 10 ? 0 : 2, Margin::of(std::array{table < 10 ? 8.0 : 2.0}, 1), {});
    const Margin nothing = Margin::of(std::array{0.0, 0.0}, 1);
    same.add_table(0, nothing, nothing);
  }
  EXPECT_EQ(uneven.gain().size, 5);
  EXPECT_EQ(same.gain().size, 0);
  // An event that 200 matches did not show may still come in 3 of 200.
  EXPECT_NEAR(same.gain().error, 0.02, 0.005);
}

TEST(MarginScale, ForgetsAnOutlierAndKeepsItsScaleThroughForfeits) {
  MarginScale scale;
  const double usual = scale.result_of(7).lead;
  EXPECT_LT(scale.result_of(1e9).lead, 1);
  for (int trial = 0; trial < 100; ++trial) {
    scale.result_of(-7);
  }
  EXPECT_EQ(scale.result_of(-std::numeric_limits<double>::infinity()).lead, -1);
  EXPECT_DOUBLE_EQ(scale.result_of(7).lead, usual);
}

TEST(MarginTuning, FindsTheBestMeanAtAnyScaleAndInAnyShape) {
  const std::vector<FigureShape> shapes = figure_shapes();
  constexpr std::array most{4, 4, 1, 12, 55, 55};
  ASSERT_EQ(shapes.size(), most.size());
  for (std::size_t at = 0; at < shapes.size(); ++at) {
    EXPECT_LT(record_of_tuning("bowl", 4000, 10, 0, shapes[at].draw).loss, most[at])
        << shapes[at].name;
  }
  EXPECT_LT(record_of_tuning("integers", 4000, 10, 2000, normal_figure(1e-3)).loss, 10);
  EXPECT_LT(record_of_tuning("narrow", 4000, 10, 0, normal_figure(1e3)).loss, 3);
}

TEST(MarginTuning, SaysWhichParametersMatteredAndByHowManyUnits) {
  const TuningRecord record = record_of_tuning("no effect", 4000, 20, 0, figure_shapes()[3].draw);
  EXPECT_LT(record.first_mattered, 0.11);
  EXPECT_GT(record.any_mattered, 0.94);

  TuningProblem problem{{0}, {1}, [](const TuningPoint& point) { return 1 - point[0]; }};
  problem.figure = [](double loss, Random& random) { return draw_normal(random) - 3 * loss; };
  Random random(1);
  Tuner tuner(problem.start, problem.steps, 400, 1, Tuner::Leads::margins);
  play_trials(tuner, problem, 400, random);
  EXPECT_EQ(tuner.answer()[0], 1);
  EXPECT_NEAR(tuner.effects()[0].size, 3, 0.2);
  EXPECT_TRUE(tuner.effects()[0].mattered());
}

}  // namespace
}  // namespace snakeladder
