// A league of simulated bots that are edited, for the tests and the benchmark of the statistics.
#pragma once

#include "runner/analysis/look_back.hpp"
#include "tests/rating/world.hpp"

namespace snakeladder {

class SimulatedLeague {
 public:
  SimulatedLeague(std::size_t bots, std::uint64_t seed)
      : random_(seed), elos_(normal_elos(bots, 150, random_)), current_(numbers_below(bots)) {
    for (std::size_t bot = 0; bot < bots; ++bot) {
      entrants_.push_back({static_cast<EntrantId>(bot), std::to_string(bot), "first", true});
    }
  }

  void edit(std::size_t bot, double gain) {
    entrants_[current_[bot]].listed = false;
    current_[bot] = entrants_.size();
    entrants_.push_back({static_cast<EntrantId>(current_[bot]), std::to_string(bot),
                         std::to_string(current_[bot]), true});
    elos_[bot] += gain;
  }

  void edit_and_play(std::size_t bot, int groups) {
    edit(bot, 40 * (uniform(random_) - 0.5));
    for (int group = 0; group < groups; ++group) {
      play_group(bot, (bot + 1 + random_.below(elos_.size() - 1)) % elos_.size());
    }
  }

  // In a round each bot plays one group.
  void play_rounds(int rounds) {
    std::vector<std::size_t> order = numbers_below(elos_.size());
    for (int round = 0; round < rounds; ++round) {
      random_.shuffle<std::size_t>(order);
      for (std::size_t at = 0; at + 1 < order.size(); at += 2) {
        play_group(order[at], order[at + 1]);
      }
    }
  }

  Results results() const {
    const auto for_each_match = [matches = matches_](const Results::Visitor& visit) {
      for (std::size_t at = 0; at < matches.size(); ++at) {
        visit({std::int64_t(at / 2), 0, matches[at]});
      }
    };
    return {.registry = {.entrants = entrants_}, .for_each_match = for_each_match};
  }

 private:
  void play_group(std::size_t one, std::size_t other) {
    for (int match = 0; match < 2; ++match) {
      const bool wins =
          uniform(random_) < expected_score((elos_[one] - elos_[other]) / elo_per_strength);
      matches_.push_back({{{{current_[one], wins ? 0.0 : 2.0}}, {{current_[other], 1}}}});
    }
  }

  Random random_;
  std::vector<double> elos_;          // by bot
  std::vector<std::size_t> current_;  // each bot's entrant
  std::vector<Entrant> entrants_;
  std::vector<std::array<Results::Seat, 2>> matches_;
};

// After 60 rounds one bot is edited, and then the later rounds are played.
struct MoveTrial {
  int bots;
  int later_rounds;
  double gain = 0;  // of that edit, in Elo
};

// These are the shares of the bots that `--since` marks as moved.
struct MovedShares {
  double unchanged = 0;
  double edited = 0;
};

inline MovedShares simulate_moves(const MoveTrial& trial, int leagues) {
  MovedShares shares;
  for (int seed = 0; seed < leagues; ++seed) {
    SimulatedLeague league(trial.bots, seed);
    league.play_rounds(60);
    const Ranking earlier = rank_as_played(league.results(), {});
    league.edit(0, trial.gain);
    league.play_rounds(trial.later_rounds);
    Ranking ranking = rank(league.results(), {});
    compare_with(ranking, earlier);
    for (const Standing& bot : ranking.standings) {
      const double moved = bot.before && bot.before->has_moved ? 1.0 / leagues : 0;
      if (bot.entrant.name == "0") {
        shares.edited += moved;
      } else {
        shares.unchanged += moved / (trial.bots - 1);
      }
    }
  }
  return shares;
}

}  // namespace snakeladder
