// Simulated bots of known strength, for the tests and the benchmark of the statistics.
#pragma once

#include <numeric>

#include "engine/random.hpp"
#include "runner/rating/intervals.hpp"

namespace snakeladder {

inline double uniform(Random& random) { return (double(random.next() >> 11U) + 0.5) * 0x1p-53; }

inline std::vector<double> normal_elos(std::size_t bots, double deviation, Random& random) {
  std::vector<double> elos;
  while (elos.size() < bots) {
    const double radius = std::sqrt(-2 * std::log(uniform(random)));
    elos.push_back(deviation * radius * std::cos(2 * std::numbers::pi * uniform(random)));
  }
  return elos;
}

inline std::vector<std::size_t> numbers_below(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// How matches go, apart from the bots' strengths.
struct Luck {
  double repeated = 0;   // the chance that a match has the luck of its group's first
  double seat_elo = 0;   // for seat 0
  double draws = 0;      // the share of matches between equals that are drawn; two players only
  double cycle_elo = 0;  // by which bot n beats bot n + 1, counted modulo 3; two players only
};

// A fit and its intervals, centred on some of the bots.
struct Rated {
  Fit fit;
  Centre centre;
  Intervals intervals;
  std::vector<double> elos;

  // Whether the bot's interval, which may have only one end, holds this rating.
  bool covers(std::size_t bot, double elo) const {
    const double error = intervals.error(bot);
    return (centre.bound(bot) == Bound::upper || elo >= elos[bot] - error) &&
           (centre.bound(bot) == Bound::lower || elo <= elos[bot] + error);
  }
};

inline Rated rated_by(const PairTotals& totals, const Fit& fit, const GroupScatter& scatter,
                      std::span<const std::size_t> centre_on,
                      Intervals::Scope scope = Intervals::Scope::ratings_and_gaps) {
  const Centre centre(Tiers(totals), fit.strengths, centre_on);
  const double zero = centre.mean_of(fit.strengths);
  std::vector<double> elos(fit.strengths.size());
  std::ranges::transform(fit.strengths, elos.begin(),
                         [&](double strength) { return (strength - zero) * elo_per_strength; });
  return {fit, centre, {totals, fit, scatter, centre, scope}, elos};
}

class World {
 public:
  World(std::vector<double> elos, const Luck& luck, std::uint64_t seed)
      : truth(std::move(elos)), totals(truth.size()), random(seed), luck_(luck) {}

  // Gumbel luck makes every pair's odds exactly Bradley and Terry's.
  std::vector<std::vector<Placing>> play_group(std::span<const std::size_t> table) {
    std::vector<std::vector<Placing>> group;
    std::vector<double> first_luck(table.size());
    for (std::size_t rotation = 0; rotation < table.size(); ++rotation) {
      const bool repeats = rotation > 0 && uniform(random) < luck_.repeated;
      const bool drawn = luck_.draws > 0 && uniform(random) < draw_chance(table);
      std::vector<Placing>& match = group.emplace_back();
      for (std::size_t at = 0; at < table.size(); ++at) {
        const double luck = repeats ? first_luck[at] : -std::log(-std::log(uniform(random)));
        first_luck[at] = rotation == 0 ? luck : first_luck[at];
        const double elo = (at == 0 ? lead(table) : 0) + (at == rotation ? luck_.seat_elo : 0) +
                           (table.size() == 2 ? 0 : truth[table[at]]);
        match.push_back({table[at], drawn ? 0 : -(elo / elo_per_strength + luck)});
      }
      totals.add(match);
      placings_.insert(placings_.end(), match.begin(), match.end());
    }
    players_ = table.size();
    return group;
  }

  void play_random_round(std::size_t players) {
    std::vector<std::size_t> order = numbers_below(truth.size());
    random.shuffle<std::size_t>(order);
    for (std::size_t at = 0; at + players <= order.size(); at += players) {
      play_group(std::span(order).subspan(at, players));
    }
  }

  void play_groups(std::size_t one, std::size_t other, int groups) {
    for (int group = 0; group < groups; ++group) {
      play_group(std::array{one, other});
    }
  }

  std::int64_t matches() const { return std::ssize(placings_) / std::int64_t(players_); }

  Rated rate(Prior prior, std::span<const std::size_t> centre_on) const {
    const Fit fit = fit_strengths(totals, prior);
    GroupScatter scatter(fit.strengths);
    for (std::size_t at = 0; at < placings_.size(); at += players_) {
      scatter.add(std::int64_t(at / players_ / players_),
                  std::span(placings_).subspan(at, players_));
    }
    scatter.close_group();
    return rated_by(totals, fit, scatter, centre_on);
  }

  // What an endless round robin would find. Without cycles that is the truth itself.
  std::vector<double> true_elos(std::span<const std::size_t> centre_on) const {
    if (luck_.cycle_elo == 0) {
      return centred(truth, centre_on, 1);
    }
    PairTotals endless(truth.size());
    for (std::size_t one = 0; one < truth.size(); ++one) {
      for (std::size_t other = 0; other < one; ++other) {
        const double wins = 2000 * expected_score(lead(std::array{one, other}) / elo_per_strength);
        for (int match = 0; match < 2000; ++match) {
          endless.add(std::array{Placing{one, match + 0.5 < wins ? 0.0 : 2.0}, Placing{other, 1}});
        }
      }
    }
    return centred(fit_strengths(endless, {0}).strengths, centre_on, elo_per_strength);
  }

  std::vector<double> truth;
  PairTotals totals;
  Random random;

 private:
  static std::vector<double> centred(std::vector<double> values, std::span<const std::size_t> on,
                                     double scale) {
    double mean = 0;
    for (const std::size_t bot : on) {
      mean += values[bot] / double(on.size());
    }
    for (double& value : values) {
      value = (value - mean) * scale;
    }
    return values;
  }

  double expected(std::span<const std::size_t> pair) const {
    return expected_score((truth[pair[0]] - truth[pair[1]]) / elo_per_strength);
  }

  double draw_chance(std::span<const std::size_t> pair) const {
    return luck_.draws * 2 * std::min(expected(pair), 1 - expected(pair));
  }

  // Of the first of two, in a match that is not drawn. Draws leave the expected score as it is.
  double lead(std::span<const std::size_t> pair) const {
    if (pair.size() != 2) {
      return 0;
    }
    if (luck_.draws > 0) {
      const double half = draw_chance(pair) / 2;
      return elo_per_strength * std::log((expected(pair) - half) / (1 - expected(pair) - half));
    }
    const std::array<double, 3> by_cycle{0, luck_.cycle_elo, -luck_.cycle_elo};
    return truth[pair[0]] - truth[pair[1]] + by_cycle[(pair[1] % 3 + 3 - pair[0] % 3) % 3];
  }

  Luck luck_;
  std::size_t players_ = 1;
  std::vector<Placing> placings_;  // of all matches, one after another
};

}  // namespace snakeladder
