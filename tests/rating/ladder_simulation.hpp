// The ladder against round robin, on simulated fields.
#pragma once

#include <deque>
#include <functional>
#include <string>

#include "runner/rating/goal.hpp"
#include "tests/rating/world.hpp"

namespace snakeladder {

struct Field {
  std::string name;
  std::function<std::vector<double>(Random&)> elos;
  std::int64_t matches;
  std::size_t players = 2;
  Luck luck{};
  std::size_t unscored = 0;  // the last bots, which are infinitely far and have no true rating
  std::size_t late = 0;      // the last bots, which join at half time
  std::size_t retired = 0;   // the first bots, which leave then
  bool in_cliques = false;   // in the first half only neighbours meet, but for one chain of matches
};

inline std::vector<double> elos_of(const Field& field, std::uint64_t seed) {
  Random random(scramble(seed));
  return field.elos(random);
}

inline auto spread(std::size_t bots, double deviation, const std::vector<double>& more = {}) {
  return [=](Random& random) {
    std::vector<double> elos = normal_elos(bots, deviation, random);
    elos.insert(elos.end(), more.begin(), more.end());
    return elos;
  };
}

inline auto tiers(const std::vector<std::size_t>& sizes, double gap, double deviation = 0) {
  return [=](Random& random) {
    std::vector<double> elos;
    for (std::size_t tier = 0; tier < sizes.size(); ++tier) {
      for (const double elo : normal_elos(sizes[tier], deviation, random)) {
        elos.push_back(elo + gap * double(tier));
      }
    }
    return elos;
  };
}

inline Field spread_field() { return {"64 bots, deviation 400", spread(64, 400), 3600}; }

inline std::vector<Field> all_fields() {
  return {spread_field(),
          {"20 bots, deviation 15", spread(20, 15), 20'000},
          {"4 equal bots", spread(4, 0), 20'000},
          {"three tiers of 4, 450 apart", tiers({4, 4, 4}, 450), 20'000},
          {"6 bots and one that always loses", spread(6, 300, {-1e5}), 5000, 2, {}, 1},
          {"12 bots and one that always wins", spread(12, 200, {1e5}), 5000, 2, {}, 1},
          {"12 bots and one 700 above", spread(12, 100, {700}), 10'000},
          {"two groups of 8, 800 apart", tiers({8, 8}, 800, 50), 20'000},
          {"two groups of 8, 400 apart", tiers({8, 8}, 400, 20), 10'000},
          {"groups of 3 and 17, 600 apart", tiers({3, 17}, 600, 50), 10'000},
          {"32 bots at tables of 4", spread(32, 300), 3000, 4},
          {"32 bots at tables of 8", spread(32, 300), 2000, 8},
          {"12 close bots at tables of 8", spread(12, 20), 2000, 8},
          {"rock-paper-scissors, 4 of each", spread(12, 0), 10'000, 2, {.cycle_elo = 300}},
          {"rock-paper-scissors, 2 rocks", spread(4, 0), 10'000, 2, {.cycle_elo = 300}},
          {"24 bots, deviation 150, with cycles", spread(24, 150), 10'000, 2, {.cycle_elo = 100}},
          {"24 bots, 80% draws", spread(24, 200), 6000, 2, {.draws = 0.8}},
          {"24 bots, 70% repeated luck", spread(24, 200), 6000, 2, {.repeated = 0.7}},
          {"24 bots, of which 6 join late", spread(24, 200), 8000, 2, {}, 0, 6},
          {"20 bots, of which 6 change", spread(26, 200), 8000, 2, {}, 0, 6, 6},
          {"20 equal bots left in cliques", spread(20, 0), 20'000, 2, {}, 0, 0, 0, true},
          {"1,000 bots, deviation 300", spread(1000, 300), 100'000}};
}

// The fairest round robin: the least played of all pairs next, so that a late bot catches up. At
// larger tables, rounds that are dealt at random.
class RoundRobin {
 public:
  RoundRobin(std::size_t players, std::uint64_t seed) : players_(players), random_(seed) {}

  void grow(std::size_t /*entrants*/) {}
  void set_active(std::vector<std::size_t> active) {
    active_ = std::move(active);
    round_.clear();
  }
  void recall(GroupPlacings group) { met_.at(group[0][0].entrant, group[0][1].entrant) += 2; }
  void observe(GroupPlacings /*group*/) {}

  std::vector<std::size_t> next_table() {
    if (round_.empty()) {
      players_ == 2 ? list_least_played_pairs() : deal();
    }
    std::vector<std::size_t> table = std::move(round_.back());
    round_.pop_back();
    met_.at(table[0], table[1]) += 2;
    return table;
  }

 private:
  void list_least_played_pairs() {
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    for (const std::size_t one : active_) {
      for (const std::size_t other : active_) {
        if (one < other && met_.get(one, other) <= least) {
          round_.resize(met_.get(one, other) < least ? 0 : round_.size());
          least = met_.get(one, other);
          round_.push_back({one, other});
        }
      }
    }
    random_.shuffle<std::vector<std::size_t>>(round_);
  }

  void deal() {
    random_.shuffle<std::size_t>(active_);
    for (auto seat = active_.begin(); active_.end() - seat >= std::ptrdiff_t(players_);) {
      const auto first = std::exchange(seat, seat + std::ptrdiff_t(players_));
      round_.emplace_back(first, seat);
    }
  }

  std::size_t players_;
  Random random_;
  std::vector<std::size_t> active_;
  std::vector<std::vector<std::size_t>> round_;
  PairTable<std::int64_t> met_;
};

// One field being played by a Matchmaker or a RoundRobin.
template <typename Pairing>
class Season {
 public:
  Season(const Field& field, std::uint64_t seed)
      : world(elos_of(field, seed), field.luck, scramble(seed + 1)),
        pairing(field.players, ~seed),
        seats(world.truth.size()) {
    pairing.grow(world.truth.size());
    set_active(0, world.truth.size() - field.late);
  }

  void set_active(std::size_t first, std::size_t end) {
    active = numbers_below(end);
    active.erase(active.begin(), active.begin() + std::ptrdiff_t(first));
    pairing.set_active(active);
  }

  // As with four workers, a table is chosen before the results of the last three are in.
  void play_group() {
    const std::vector<std::size_t> table = pairing.next_table();
    for (const std::size_t bot : table) {
      ++seats[bot];
    }
    in_play_.push_back(world.play_group(table));
    finish_all_but(3);
  }

  void finish_all_but(std::size_t groups) {
    for (; in_play_.size() > groups; in_play_.pop_front()) {
      pairing.observe(in_play_.front());
    }
  }

  void play_until(std::int64_t matches) {
    while (world.matches() < matches) {
      play_group();
    }
  }

  Rated rate(std::span<const std::size_t> centre_on) const {
    return world.rate({.estimated = std::is_same_v<Pairing, Matchmaker>}, centre_on);
  }

  World world;
  Pairing pairing;
  std::vector<std::size_t> active;
  std::vector<std::int64_t> seats;  // by bot: the tables that it was given

 private:
  std::deque<std::vector<std::vector<Placing>>> in_play_;
};

// Over all the bots of all the worlds.
struct Accuracy {
  double error = 0;  // root mean square, in Elo
  double coverage = 0;
  double lead_coverage = 0;
  double rank_coverage = 0;
  double largest_share =
      0;  // of a bot that was there from the start, in the second half; 1 is even
};

template <typename Pairing>
void play_cliques(Season<Pairing>& season, std::int64_t matches) {
  const std::size_t bots = season.active.size();
  for (std::size_t turn = 0; season.world.matches() < matches; ++turn) {
    const std::size_t first = turn < bots - 1 ? turn : 2 * (turn % (bots / 2));
    season.pairing.recall(season.world.play_group(std::array{first, first + 1}));
  }
}

template <typename Pairing>
Accuracy accuracy_of(const Field& field, int worlds) {
  Accuracy sum;
  for (int seed = 0; seed < worlds; ++seed) {
    Season<Pairing> season(field, seed);
    const std::size_t bots = season.world.truth.size();
    play_cliques(season, field.in_cliques ? field.matches / 2 : 0);
    season.play_until(field.matches / 2);
    season.set_active(field.retired, bots);
    season.seats.assign(bots, 0);
    season.play_until(field.matches);
    const auto seats = double(std::reduce(season.seats.begin(), season.seats.end()));
    const auto most = double(std::ranges::max(std::span(season.seats).first(bots - field.late)));
    sum.largest_share = std::max(sum.largest_share, most / seats * double(season.active.size()));

    std::vector<std::size_t> scored = season.active;
    scored.resize(scored.size() - field.unscored);
    const Rated rated = season.rate(scored);
    const std::vector<double> truth = season.world.true_elos(rated.centre.members());
    std::ranges::sort(scored, std::greater(), [&](std::size_t bot) { return rated.elos[bot]; });
    const auto miss = [&](std::size_t bot) { return rated.elos[bot] - truth[bot]; };
    const double part = 1 / double(scored.size()) / worlds;
    for (const std::size_t bot : scored) {
      sum.error += part * miss(bot) * miss(bot);
      sum.coverage += rated.covers(bot, truth[bot]) ? part : 0;
      // Equal bots are ranked by their numbers, as if they differed by a hair.
      const auto rank = 1 + std::ranges::count_if(scored, [&](std::size_t other) {
                          return std::pair(truth[other], other) > std::pair(truth[bot], bot);
                        });
      const RankRange range = rank_range(bot, scored, rated.fit, rated.intervals);
      sum.rank_coverage += rank >= range.best && rank <= range.worst ? part : 0;
    }
    for (std::size_t at = 1; at < scored.size(); ++at) {
      const bool holds = std::abs(miss(scored[at - 1]) - miss(scored[at])) <=
                         rated.intervals.gap_error(scored[at - 1], scored[at]);
      sum.lead_coverage += holds ? 1 / double(scored.size() - 1) / worlds : 0;
    }
  }
  sum.error = std::sqrt(sum.error);
  return sum;
}

inline double kendall_tau(std::span<const double> truth, std::span<const double> found) {
  double sum = 0;
  for (std::size_t one = 0; one < truth.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      sum += (truth[one] - truth[other]) * (found[one] - found[other]) > 0 ? 1 : -1;
    }
  }
  return 2 * sum / double(truth.size() * (truth.size() - 1));
}

// Until the mean tau over the worlds of the spread field reaches 0.95. They advance together.
template <typename Pairing>
std::int64_t matches_to_order(int worlds) {
  std::deque<Season<Pairing>> seasons;
  for (int seed = 0; seed < worlds; ++seed) {
    seasons.emplace_back(spread_field(), seed);
  }
  std::int64_t matches = 2000;
  for (double tau = 0; tau < 0.95 && matches < 50'000;) {
    matches += tau < 0.945 ? 200 : 40;
    tau = 0;
    for (Season<Pairing>& season : seasons) {
      season.play_until(matches);
      tau += kendall_tau(season.world.truth, fit_strengths(season.world.totals, {}).strengths);
    }
    tau /= worlds;
  }
  return matches;
}

struct GoalRecord {
  std::int64_t median_matches = 0;
  double right = 0;            // the share of worlds in which the goal's claim is true
  double median_forecast = 0;  // at half way: the matches foreseen in all, over those played
};

inline GoalRecord record_of_goal(const Field& field, const Goal& goal, int worlds) {
  GoalRecord record;
  std::vector<std::int64_t> matches;
  std::vector<double> forecasts;
  for (int seed = 0; seed < worlds; ++seed) {
    Season<Matchmaker> season(field, seed);
    GoalTracker tracker(goal, season.pairing);
    std::vector<double> foreseen;
    std::vector<double> elos;
    Centre centre;
    for (bool met = false; !met;) {
      while (!tracker.check_is_due()) {
        season.play_group();
        foreseen.push_back(double(season.world.matches()) + tracker.matches_left().value_or(0));
      }
      season.finish_all_but(0);
      const Rated rated = season.rate(season.active);
      std::vector<GoalTracker::Figures> figures;
      for (const std::size_t bot : season.active) {
        const std::int64_t played = season.seats[bot] * std::int64_t(field.players);
        const double error = rated.centre.bound(bot) == Bound::none
                                 ? rated.intervals.error(bot)
                                 : error_for_goal(played, rated.intervals.error_in_tier(bot));
        figures.push_back({bot, played > 0 ? error : INFINITY});
      }
      met = tracker.check(figures, rated.intervals.dispersion());
      elos = rated.elos;
      centre = rated.centre;
    }
    matches.push_back(season.world.matches());
    forecasts.push_back(foreseen[foreseen.size() / 2] / double(matches.back()));

    std::vector<std::size_t> order = season.active;
    std::ranges::sort(order, std::greater(), [&](std::size_t bot) { return elos[bot]; });
    const std::vector<double> truth = season.world.true_elos(centre.members());
    const auto true_elo = [&](std::size_t bot) { return truth[bot]; };
    if (goal.best) {
      const std::span all(order);
      const double lead = truth[std::ranges::max(all.subspan(goal.best->count), {}, true_elo)] -
                          truth[std::ranges::min(all.first(goal.best->count), {}, true_elo)];
      record.right += lead <= goal.best->within ? 1.0 / worlds : 0;
    } else {
      const auto is_near = [&](std::size_t bot) {
        return centre.bound(bot) != Bound::none ||
               std::abs(elos[bot] - truth[bot]) <= goal.error.value();
      };
      record.right += double(std::ranges::count_if(order, is_near)) / double(order.size()) / worlds;
    }
  }
  std::ranges::sort(matches);
  std::ranges::sort(forecasts);
  record.median_matches = matches[matches.size() / 2];
  record.median_forecast = forecasts[forecasts.size() / 2];
  return record;
}

}  // namespace snakeladder
