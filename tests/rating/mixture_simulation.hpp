// Simulations of tables with copies, in games whose true payoffs are known.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "runner/rating/normal.hpp"
#include "runner/rating/symmetric_game.hpp"
#include "runner/rating/table_equilibrium.hpp"

namespace snakeladder {

inline std::vector<Lineup> all_lineups(std::size_t bots, std::size_t players) {
  if (players == 0) {
    return {Lineup()};
  }
  std::vector<Lineup> all;
  for (std::size_t copies = 0; bots > 0 && copies <= players; ++copies) {
    for (Lineup lineup : all_lineups(bots - 1, players - copies)) {
      if (copies > 0) {
        lineup.emplace_back(bots - 1, copies);
      }
      all.push_back(std::move(lineup));
    }
  }
  return all;
}

// A bot's strength depends on the lineup, and each pair of seats follows the logistic odds. The
// four numbers are deviations of strength.
struct CrowdGame {
  double skill = 0;
  double crowding = 0;  // from the share of each bot, with a cost for the bot's own copies
  // The model of payoffs knows neither of the next two.
  double cliffs = 0;  // from one pair of bots being there together
  double whims = 0;   // from nothing but the lineup itself
  std::uint64_t seed = 0;

  double strength_of(std::size_t bot, const Lineup& lineup, std::size_t players) const {
    const auto normal = [&](std::uint64_t part) {
      Random random(scramble(scramble(scramble(seed) + bot) + part));
      return draw_normal(random);
    };
    double strength = skill * normal(0);
    std::uint64_t hash = 1;
    int partners = 0;
    for (const auto& [other, copies] : lineup) {
      const double effect = normal(2 + other) - (other == bot ? 1 : 0);
      strength += crowding * effect * double(copies) / double(players);
      partners += other == (bot + 1) % 3 || other == (bot + 2) % 3 ? 1 : 0;
      hash = scramble(hash + 100 * other + copies);
    }
    return strength + (partners == 2 ? cliffs * normal(1) : 0) + whims * normal(hash);
  }
};

struct MixtureDesign {
  std::size_t bots;
  std::size_t players;
  int rounds;
  // A round has at most this many tables. As in the runner, those of invasions come in every round,
  // if they fit, and the others in turn.
  std::size_t max_tables = 1'000'000;
};

// This is one tournament, with the truth behind it.
class MixtureWorld {
 public:
  MixtureWorld(const CrowdGame& game, const MixtureDesign& design)
      : truth{design.bots}, design_(design), random_(game.seed) {
    for (const Lineup& lineup : all_lineups(design.bots, design.players)) {
      std::vector<double>& strengths = strengths_[lineup];
      for (const auto& [bot, copies] : lineup) {
        strengths.push_back(game.strength_of(bot, lineup, design.players));
      }
      for (std::size_t member = 0; member < lineup.size(); ++member) {
        truth.add_payoff(lineup[member].first, opponents_in(lineup, member),
                         true_lead(lineup, member));
      }
    }
    play_rounds();
  }

  double true_lead(const Lineup& lineup, std::size_t member) const {
    const std::vector<double>& strengths = strengths_.at(lineup);
    double lead = 0;
    for (std::size_t other = 0; other < lineup.size(); ++other) {
      const double score = 1 / (1 + std::exp(strengths[other] - strengths[member]));
      lead += double(lineup[other].second) * (score - 0.5);
    }
    return lead / double(design_.players - 1);
  }

  SymmetricGame truth;
  TableScores scores;

 private:
  void play_rounds() {
    const bool keeps = design_.bots * (design_.bots - 1) <= design_.max_tables;
    std::vector<Lineup> kept;
    std::vector<Lineup> others;
    for (const auto& [lineup, strengths] : strengths_) {
      (keeps && is_invasion(lineup) ? kept : others).push_back(lineup);
    }
    random_.shuffle(std::span(others));
    const std::size_t turns = std::min(others.size(), design_.max_tables - kept.size());
    for (int round = 0; round < design_.rounds; ++round) {
      for (const Lineup& lineup : kept) {
        play_group(lineup);
      }
      for (std::size_t turn = 0; turn < turns; ++turn) {
        play_group(others[(round * turns + turn) % others.size()]);
      }
    }
    scores.close_group();
  }

  // Each match but the first has an even chance to repeat the one before it.
  void play_group(const Lineup& lineup) {
    ++group_;
    const std::vector<double>& strengths = strengths_.at(lineup);
    std::vector<Placing> match;
    for (std::size_t rotation = 0; rotation < design_.players; ++rotation) {
      if (match.empty() || random_.below(2) == 0) {
        match.clear();
        for (std::size_t member = 0; member < lineup.size(); ++member) {
          for (std::size_t copy = 0; copy < lineup[member].second; ++copy) {
            const double luck = std::log(-std::log(draw_uniform(random_) * (1 - 1e-12)));
            match.push_back({lineup[member].first, luck - strengths[member]});
          }
        }
      }
      scores.add(group_, 0, match);
    }
  }

  MixtureDesign design_;
  Random random_;
  std::map<Lineup, std::vector<double>> strengths_;
  std::int64_t group_ = 0;
};

struct HeldShare {
  double held = 0;
  double tried = 0;

  void add(bool holds) {
    held += holds ? 1 : 0;
    ++tried;
  }
  double share() const { return held / tried; }
};

inline bool lies_in(const Estimate& estimate, double truth) {
  return truth >= estimate.low - 1e-4 && truth <= estimate.high + 1e-4;
}

struct MixtureRecord {
  HeldShare payoffs;  // counts the intervals of the lineups that have rivals
  HeldShare shares;   // counts the bots that truly have a share
  HeldShare gains;    // counts the worlds in which all intervals of gains held
  HeldShare found;
  // These are means of the most that a bot gains against the mixture that was found.
  double true_gain = 0;
  double bound = 0;
};

inline MixtureRecord record_of_mixtures(CrowdGame game, const MixtureDesign& design, int worlds) {
  MixtureRecord record;
  for (game.seed = 1; game.seed <= std::uint64_t(worlds); ++game.seed) {
    const MixtureWorld world(game, design);
    for (const auto& [lineup, played] : world.scores.settings().begin()->second) {
      for (std::size_t member = 0; lineup.size() > 1 && member < lineup.size(); ++member) {
        record.payoffs.add(
            lies_in(played.members[member].score(), 0.5 + world.true_lead(lineup, member)));
      }
    }
    const auto found = find_table_equilibrium(design.bots, world.scores);
    const auto exact = equilibrium_of(world.truth);
    record.found.add(found && exact);
    if (!found || !exact) {
      continue;
    }
    std::vector<double> shares;
    for (std::size_t bot = 0; bot < design.bots; ++bot) {
      shares.push_back(found->shown.shares[bot].value);
      if ((*exact)[bot] > 0) {
        record.shares.add(lies_in(found->shown.shares[bot], (*exact)[bot]));
      }
    }
    const std::vector<double> gains = world.truth.gains_against(shares);
    record.gains.add(std::ranges::equal(found->shown.gains, gains, lies_in));
    record.true_gain += std::ranges::max(gains) / worlds;
    record.bound += std::ranges::max(found->shown.gains, {}, &Estimate::high).high / worlds;
  }
  return record;
}

// Gives the share of tournaments among equal bots in which any of them is said to invade.
inline double share_of_false_invasions(std::size_t bots, std::size_t players, int rounds,
                                       int worlds) {
  HeldShare claims;
  const std::size_t tests = bots * (bots - 1);
  for (int seed = 1; seed <= worlds; ++seed) {
    const MixtureWorld world({.seed = std::uint64_t(seed)}, {bots, players, rounds, tests});
    bool is_claimed = false;
    for (const auto& [lineup, played] : world.scores.settings().begin()->second) {
      for (std::size_t member = 0; member < lineup.size(); ++member) {
        const LineupScore& score = played.members[member];
        is_claimed =
            is_claimed || (is_invasion(lineup) && lineup[member].second == 1 && score.lead() > 0 &&
                           score.chance_of_lead() * double(tests) < 0.05);
      }
    }
    claims.add(is_claimed);
  }
  return claims.share();
}

// Gives the share of worlds in which the intervals of all gains hold, for the equilibrium of duels
// among six bots. Each true score lies within `spread` of one half.
inline double coverage_of_gains_in_duels(double spread, int matches, int worlds) {
  constexpr std::size_t bots = 6;
  Random random(5);
  HeldShare held;
  for (int world = 0; world < worlds; ++world) {
    SymmetricGame truth{bots};
    std::map<std::pair<std::size_t, std::size_t>, Estimate> seen;
    for (std::size_t one = 0; one < bots; ++one) {
      for (std::size_t other = 0; other < one; ++other) {
        const double lead = spread * (2 * draw_uniform(random) - 1);
        truth.add_payoff(one, {{other, 1}}, lead);
        truth.add_payoff(other, {{one, 1}}, -lead);
        GroupedRatio wins;
        for (int match = 0; match < matches; ++match) {
          wins.add_group(draw_uniform(random) < 0.5 + lead ? 1 : 0, 1);
        }
        const auto [score, low, high] = wins.as_share();
        seen[{one, other}] = {score, low, high};
        seen[{other, one}] = {1 - score, 1 - high, 1 - low};
      }
    }
    const Equilibrium found = find_equilibrium(bots, [&](std::size_t one, std::size_t other) {
      return uncertain_score(seen.at({one, other}));
    });
    std::vector<double> shares(bots);
    std::ranges::transform(found.shares, shares.begin(), &Estimate::value);
    held.add(std::ranges::equal(found.gains, truth.gains_against(shares), lies_in));
  }
  return held.share();
}

}  // namespace snakeladder
