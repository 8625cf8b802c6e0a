// The tuner on made-up bots, whose loss is known at every point.
#pragma once

#include <functional>
#include <numeric>
#include <string_view>

#include "runner/rating/fit.hpp"
#include "runner/rating/normal.hpp"
#include "runner/rating/tuner.hpp"

namespace snakeladder {

// Draws a figure, such as the kills in a trial, for a point that has this loss.
using DrawFigure = std::function<double(double loss, Random& random)>;

struct TuningProblem {
  TuningPoint start;
  std::vector<std::int64_t> steps;
  std::function<double(const TuningPoint&)> loss;  // in Elo
  double draws = 0;
  DrawFigure figure{};  // if this is set, a trial gives a margin in place of a score
};

constexpr std::array<std::string_view, 11> tuning_problems{
    "bowl",     "valley",    "cliff",     "many",  "near", "narrow",
    "integers", "at an end", "no effect", "crash", "draws"};

inline std::vector<TuningPoint> random_rotation(std::size_t size, Random& random) {
  std::vector<TuningPoint> rows;
  while (rows.size() < size) {
    TuningPoint row(size);
    std::ranges::generate(row, [&] { return draw_normal(random); });
    for (const TuningPoint& earlier : rows) {
      const double part = std::inner_product(row.begin(), row.end(), earlier.begin(), 0.0);
      std::ranges::transform(row, earlier, row.begin(),
                             [&](double own, double other) { return own - part * other; });
    }
    const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
    std::ranges::for_each(row, [&](double& part) { part /= length; });
    rows.push_back(row);
  }
  return rows;
}

// Each is the bowl, changed as its name says: docs/validation.md has them. Where one parameter is
// special, it is the first.
inline TuningProblem tuning_problem(std::string_view name, Random& random) {
  const std::size_t size = name == "many" ? 20 : 6;
  TuningProblem problem{
      TuningPoint(size), std::vector<std::int64_t>(size), {}, name == "draws" ? 0.7 : 0};
  TuningPoint best(size);
  TuningPoint weights(size);
  TuningPoint signs(size);
  for (std::size_t at = 0; at < size; ++at) {
    best[at] = 0.25 + 0.5 * draw_uniform(random);
    problem.start[at] = 0.15 + 0.7 * draw_uniform(random);
    weights[at] = std::pow(name == "cliff" ? 0.1 : 0.01, draw_uniform(random));
    signs[at] = draw_uniform(random) < 0.5 ? 6 : -6;
    if (name == "integers") {
      const auto steps = double(problem.steps[at] = 1 + std::int64_t(at));
      best[at] = std::round(best[at] * steps) / steps;
      problem.start[at] = at == 0 ? 1 - best[at] : std::round(problem.start[at] * steps) / steps;
    }
    best[at] = name == "at an end" && at < 2 ? double(at) : best[at];
    problem.start[at] =
        name == "narrow" ? best[at] + (problem.start[at] - best[at]) / 5 : problem.start[at];
  }
  weights[0] = name == "no effect" ? 0 : weights[0];
  const auto rotation =
      name == "valley" ? random_rotation(size, random) : std::vector<TuningPoint>();
  const auto shape = [=, is_cliff = name == "cliff"](TuningPoint point) {
    std::ranges::transform(point, best, point.begin(), std::minus());
    double sum = 0;
    for (std::size_t at = 0; at < size; ++at) {
      const double off = rotation.empty() ? point[at]
                                          : std::inner_product(point.begin(), point.end(),
                                                               rotation[at].begin(), 0.0);
      sum += weights[at] * (is_cliff ? std::exp(signs[at] * off) - signs[at] * off - 1 : off * off);
    }
    return sum;
  };
  const double scale = 100 / shape(problem.start);
  const double crashes_above = name == "crash" ? std::max(best[0], problem.start[0]) + 0.1 : 2;
  problem.loss = [=](const TuningPoint& point) {
    return point[0] > crashes_above ? 5000 : scale * shape(point);
  };
  for (std::size_t at = 0; name == "near" && at < size; ++at) {
    problem.start[at] = best[at] + (problem.start[at] - best[at]) / std::sqrt(10);
  }
  return problem;
}

// One whole number with so many values. Each step away from the best one costs `step_elo`.
inline TuningProblem small_integer_problem(std::int64_t values, double step_elo, Random& random) {
  const auto steps = static_cast<double>(values - 1);
  const double best = double(random.next() % values) / steps;
  return {{double(random.next() % values) / steps}, {values - 1}, [=](const TuningPoint& point) {
            return step_elo * steps * std::abs(point[0] - best);
          }};
}

struct PlayedTrial {
  Trial trial;
  double result;
};

inline double draw_lead(const TuningProblem& problem, const Trial& trial, Random& random) {
  if (problem.figure) {
    const double first = problem.figure(problem.loss(trial.first), random);
    return first - problem.figure(problem.loss(trial.second), random);
  }
  const double expected =
      expected_score((problem.loss(trial.second) - problem.loss(trial.first)) / elo_per_strength);
  // Draws leave the expected score as it is.
  const double half_draws = problem.draws * std::min(expected, 1 - expected);
  const auto score = [&] {
    const double luck = draw_uniform(random);
    return (luck < expected - half_draws ? 0.5 : 0) + (luck < expected + half_draws ? 0.5 : 0);
  };
  const double first_score = score();
  return first_score + score() - 1;
}

// Plays trials of two matches, with as many in play at once as `tune` allows.
inline std::vector<PlayedTrial> play_trials(Tuner& tuner, const TuningProblem& problem,
                                            std::int64_t trials, Random& random) {
  const std::int64_t open = Tuner::most_open(trials);
  std::vector<PlayedTrial> played;
  std::deque<Trial> in_play;
  for (std::int64_t left = trials; left > 0; --left) {
    while (std::ssize(in_play) < std::min(open, left)) {
      in_play.push_back(tuner.propose());
    }
    const double result = draw_lead(problem, in_play.front(), random);
    tuner.observe(result);
    played.push_back({in_play.front(), result});
    in_play.pop_front();
  }
  return played;
}

struct TuningRecord {
  double loss = 0;            // the mean that is left
  double first_mattered = 0;  // how often the first parameter was said to
  double any_mattered = 0;
};

// The first `earlier_matches` of the matches belong to an earlier search, which the last recalls.
inline TuningRecord record_of_tuning(std::string_view name, std::int64_t matches, int worlds,
                                     std::int64_t earlier_matches = 0,
                                     const DrawFigure& figure = {}) {
  TuningRecord record;
  for (int world = 0; world < worlds; ++world) {
    Random random(scramble(world));
    TuningProblem problem = tuning_problem(name, random);
    problem.figure = figure;
    const Tuner::Leads leads = figure ? Tuner::Leads::margins : Tuner::Leads::scores;
    Tuner tuner(problem.start, problem.steps, matches / 2, random.next(), leads);
    Tuner earlier(problem.start, problem.steps, earlier_matches / 2, world, leads);
    for (const auto& [trial, result] : play_trials(earlier, problem, earlier_matches / 2, random)) {
      tuner.recall(trial, result);
    }
    play_trials(tuner, problem, (matches - earlier_matches) / 2, random);
    const auto effects = tuner.effects();
    record.loss += problem.loss(tuner.answer()) / worlds;
    record.first_mattered += effects.front().mattered() ? 1.0 / worlds : 0;
    record.any_mattered +=
        std::ranges::any_of(effects, &Effects::Effect::mattered) ? 1.0 / worlds : 0;
  }
  return record;
}

struct SmallIntegerRecord {
  double right = 0;  // the share of searches that found the best value
  std::int64_t equal_trials = 0;
};

inline SmallIntegerRecord record_of_small_integer(std::int64_t values, double step_elo,
                                                  std::int64_t matches, int worlds) {
  SmallIntegerRecord record;
  for (int world = 0; world < worlds; ++world) {
    Random random(scramble(world));
    const TuningProblem problem = small_integer_problem(values, step_elo, random);
    Tuner tuner(problem.start, problem.steps, matches / 2, random.next());
    record.equal_trials += std::ranges::count_if(
        play_trials(tuner, problem, matches / 2, random), [](const PlayedTrial& played) {
          return std::abs(played.trial.first[0] - played.trial.second[0]) < 1e-6;
        });
    record.right += problem.loss(tuner.answer()) < 1e-6 ? 1.0 / worlds : 0;
  }
  return record;
}

}  // namespace snakeladder
