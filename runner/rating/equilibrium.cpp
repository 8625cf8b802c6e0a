#include "runner/rating/equilibrium.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/random.hpp"
#include "runner/rating/normal.hpp"
#include "runner/rating/small_system.hpp"

namespace snakeladder {
namespace {

using ScoreOf = std::function<UncertainScore(std::size_t, std::size_t)>;
using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

constexpr std::size_t equilibria_drawn = 200;

// Shares in proportion to exp(logit), and what each bot gains against them. The misfit is 0 if each
// logit equals that payoff divided by the temperature.
struct Mixture {
  Mixture(const Matrix& leads, Vector from_logits, double temperature)
      : logits(std::move(from_logits)), shares(logits.size()), payoffs(logits.size()) {
    const double top = std::ranges::max(logits);
    std::ranges::transform(logits, shares.begin(), [&](double logit) {
      return logit > top - 60 ? std::exp(logit - top) : 0;
    });
    const double sum = std::reduce(shares.begin(), shares.end());
    std::ranges::for_each(shares, [&](double& share) { share /= sum; });
    for (std::size_t bot = 0; bot < logits.size(); ++bot) {
      payoffs[bot] = std::inner_product(shares.begin(), shares.end(), leads[bot].begin(), 0.0);
      misfit += std::pow(payoffs[bot] / temperature - logits[bot], 2);
    }
  }

  Vector logits;
  Vector shares;
  Vector payoffs;
  double misfit = 0;
};

Vector newton_step(const Matrix& leads, const Mixture& mixture, double temperature) {
  Matrix rows = leads;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < rows.size(); ++column) {
      rows[row][column] = (mixture.payoffs[row] - leads[row][column]) * mixture.shares[column];
    }
    rows[row][row] += temperature;
    rows[row].push_back(mixture.payoffs[row] - temperature * mixture.logits[row]);
  }
  return solve_rows(rows);
}

// Shares in proportion to exp(payoff / temperature) have one fixed point. As the temperature falls,
// that goes to the equilibrium with the greatest entropy, and Newton's method follows it there.
Vector mixture_of(const Matrix& leads, int halvings) {
  Mixture mixture(leads, Vector(leads.size()), 1);
  for (int halved = 0; halved <= halvings; ++halved) {
    const double temperature = std::ldexp(1, -halved);
    mixture = Mixture(leads, mixture.logits, temperature);
    const double tolerance = halved < halvings ? 1e-2 : 1e-10;
    for (int steps = 0; steps < 50 && mixture.misfit > tolerance; ++steps) {
      const Vector step = newton_step(leads, mixture, temperature);
      Vector logits(step.size());
      for (int shortened = 0; shortened < 30; ++shortened) {
        std::ranges::transform(mixture.logits, step, logits.begin(), [&](double logit, double by) {
          return logit + std::ldexp(by, -shortened);
        });
        if (Mixture next(leads, logits, temperature); next.misfit < mixture.misfit) {
          mixture = std::move(next);
          break;
        }
      }
    }
  }
  return mixture.shares;
}

// Gives each bot's lead over each other. With `luck`, the leads are drawn from their uncertainty.
Matrix leads_among(std::span<const std::size_t> bots, const ScoreOf& score_of, Random* luck) {
  Matrix leads(bots.size(), Vector(bots.size()));
  for (std::size_t one = 0; one < bots.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      const auto [score, deviation, offset] = score_of(bots[one], bots[other]);
      const double drawn = score + (luck != nullptr ? offset + deviation * draw_normal(*luck) : 0);
      leads[one][other] = std::clamp(drawn, 0.0, 1.0) - 0.5;
      leads[other][one] = -leads[one][other];
    }
  }
  return leads;
}

// Finds the mixture of the `tried` bots, and writes its shares and all bots' scores and gains into
// `found`. Returns how far each bot's score could lie above one half, which says whether it may
// have a share.
Vector mix_among(Equilibrium& found, std::span<const std::size_t> tried, const ScoreOf& score_of) {
  const Vector shares = mixture_of(leads_among(tried, score_of, nullptr), 22);
  Vector hopes(found.scores.size());
  const double reach = deviations_in_gain(hopes.size());
  for (std::size_t bot = 0; bot < hopes.size(); ++bot) {
    double lead = 0;
    double variance = 0;
    double offsets = 0;
    double middle = 0;
    double variance_of_lead = 0;
    for (std::size_t at = 0; at < tried.size(); ++at) {
      if (tried[at] == bot) {
        found.shares[bot].value = shares[at] > 1e-5 ? shares[at] : 0;
      } else if (shares[at] > 0) {
        const auto [score, deviation, offset] = score_of(bot, tried[at]);
        lead += shares[at] * (score - 0.5);
        offsets += shares[at] * std::abs(offset);
        variance += shares[at] * deviation * deviation;
        middle += shares[at] * (score + offset - 0.5);
        variance_of_lead += std::pow(shares[at] * deviation, 2);
      }
    }
    found.scores[bot] = 0.5 + lead;
    found.gains[bot] = gain_estimate(lead, middle, reach * std::sqrt(variance_of_lead));
    hopes[bot] = lead + offsets + 3 * std::sqrt(variance);
  }
  return hopes;
}

void add_intervals(Equilibrium& found, std::span<const std::size_t> in_doubt,
                   const ScoreOf& score_of) {
  Random luck(1);
  Matrix drawn(in_doubt.size());
  for (std::size_t draw = 0; draw < equilibria_drawn; ++draw) {
    const Vector shares = mixture_of(leads_among(in_doubt, score_of, &luck), 13);
    for (std::size_t at = 0; at < shares.size(); ++at) {
      drawn[at].push_back(shares[at]);
    }
  }
  for (std::size_t at = 0; at < in_doubt.size(); ++at) {
    std::ranges::sort(drawn[at]);
    Estimate& share = found.shares[in_doubt[at]];
    // A fortieth of the draws lies beyond each end of a 95% interval.
    constexpr std::size_t outside = equilibria_drawn / 40 - 1;
    share.low = std::min(share.value, drawn[at][outside]);
    share.high = std::max(share.value, drawn[at].rbegin()[outside]);
  }
}

}  // namespace

double deviations_in_gain(std::size_t bots) {
  constexpr std::int64_t as_good_as_normal = 100'000;
  const double pairs = std::max(1.0, double(bots) * (double(bots) - 1));
  return student_distance(0.025 / pairs, as_good_as_normal);
}

Estimate gain_estimate(double gain, double middle, double margin) {
  // The searches leave an error of this size, which must not show as a gain.
  const auto tidied = [](double value) {
    return std::abs(value) < 1e-5 ? 0 : std::clamp(value, -0.5, 0.5);
  };
  return {tidied(gain), tidied(std::min(gain, middle - margin)),
          tidied(std::max(gain, middle + margin))};
}

Equilibrium find_equilibrium(std::size_t bots, const ScoreOf& score_of) {
  Equilibrium found{std::vector<Estimate>(bots), Vector(bots), std::vector<Estimate>(bots)};
  if (bots == 0) {
    return found;
  }
  std::vector<std::size_t> all(bots);
  std::iota(all.begin(), all.end(), 0);
  if (bots > Equilibrium::most_bots) {
    constexpr std::size_t half = Equilibrium::most_bots / 2;
    mix_among(found, std::span(all).first(half), score_of);
    std::stable_sort(all.begin() + half, all.end(), [&](std::size_t one, std::size_t other) {
      return found.scores[one] > found.scores[other];
    });
  }
  const Vector hopes =
      mix_among(found, std::span(all).first(std::min(bots, Equilibrium::most_bots)), score_of);
  std::erase_if(all, [&](std::size_t bot) { return hopes[bot] < -1e-5; });
  if (all.size() <= Equilibrium::most_in_doubt) {
    add_intervals(found, all, score_of);
  } else {
    std::ranges::for_each(found.shares, [](Estimate& share) { share.low = share.high = NAN; });
  }
  return found;
}

}  // namespace snakeladder
