#include "runner/rating/payoff_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "runner/rating/normal.hpp"

namespace snakeladder {
namespace {

// Leads lie within one half of 0. This is the variance of a weight, and of the misfit, of which the
// matches say nothing.
constexpr double variance_of_unknown_lead = 0.09;

std::vector<double> product_of(const NumberRows& matrix, std::span<const double> vector) {
  std::vector<double> product;
  for (const std::vector<double>& row : matrix) {
    product.push_back(std::inner_product(row.begin(), row.end(), vector.begin(), 0.0));
  }
  return product;
}

}  // namespace

PayoffModel::PayoffModel(std::size_t bots, std::size_t players,
                         std::span<const MeasuredLead> measured)
    : bots_(bots),
      players_(players),
      measured_(measured),
      powers_(1),
      misfit_(variance_of_unknown_lead / 30) {
  for (std::size_t copies = 1; copies <= std::min<std::size_t>(2, players - 1); ++copies) {
    for (std::size_t bot = 0; bot < bots; ++bot) {
      powers_.push_back({{bot, copies}});
    }
  }
  constexpr int refits = 4;
  fit();
  for (int refit = 0; refit < refits; ++refit) {
    misfit_ = better_misfit();
    fit();
  }
  for (const NumberRows& covariance : covariances_) {
    roots_of_covariances_.push_back(triangular_root_of(covariance));
  }
}

PayoffModel::Features PayoffModel::features_of(const Lineup& opponents) const {
  const auto seats = static_cast<double>(players_ - 1);
  Features features;
  features.reserve(1 + 2 * opponents.size());
  features.emplace_back(0, 1);
  for (const auto& [bot, copies] : opponents) {
    features.emplace_back(1 + bot, double(copies) / seats);
    if (copies > 1) {
      features.emplace_back(1 + bots_ + bot, double(copies * (copies - 1)) / (seats * (seats - 1)));
    }
  }
  return features;
}

// This is a weighted regression for each bot, with a normal prior on its weights.
void PayoffModel::fit() {
  NumberRows prior(powers_.size(), std::vector<double>(powers_.size()));
  for (std::size_t feature = 0; feature < prior.size(); ++feature) {
    prior[feature][feature] = 1 / variance_of_unknown_lead;
  }
  std::vector<NumberRows> precisions(bots_, prior);
  NumberRows pulls(bots_, std::vector<double>(powers_.size()));
  for (const auto& [bot, opponents, lead, variance] : measured_) {
    const Features features = features_of(opponents);
    for (const auto& [feature, value] : features) {
      const double weighted = value / (variance + misfit_);
      pulls[bot][feature] += weighted * lead;
      for (const auto& [other, other_value] : features) {
        precisions[bot][feature][other] += weighted * other_value;
      }
    }
  }
  covariances_.clear();
  weights_.clear();
  for (std::size_t bot = 0; bot < bots_; ++bot) {
    covariances_.push_back(inverse_of(precisions[bot]));
    weights_.push_back(product_of(covariances_.back(), pulls[bot]));
  }
}

// Compares each lead with what the other leads predict for it, and takes one step towards the
// misfit that explains the differences best. It adds a standard error, so that a misfit which the
// matches cannot rule out counts too.
double PayoffModel::better_misfit() const {
  double excess = 0;
  double information = 0;
  for (const MeasuredLead& one : measured_) {
    const Features features = features_of(one.opponents);
    const double precision = 1 / (one.variance + misfit_);
    double leverage = 0;
    for (const auto& [feature, value] : features) {
      for (const auto& [other, other_value] : features) {
        leverage += precision * value * other_value * covariances_[one.bot][feature][other];
      }
    }
    const double precision_if_left_out = precision * (1 - leverage);
    excess += std::pow(precision * (one.lead - lead_at(one, weights_)), 2) - precision_if_left_out;
    information += precision_if_left_out * precision_if_left_out;
  }
  const double likeliest = std::max(0.0, misfit_ + excess / information);
  return std::clamp(likeliest + std::sqrt(2 / information), 1e-8, variance_of_unknown_lead);
}

// The lineups that a mixture forms are alike, so their misfits need not cancel. To be safe, all of
// a bot's lineups get the same one.
//
// Where the model gives one bot too much, it gives its rivals too little. Errors that are drawn
// apart would differ less than that, so they are widened as for two errors that are each other's
// negative.
NumberRows PayoffModel::weights(Random* luck) const {
  NumberRows drawn = weights_;
  if (luck == nullptr) {
    return drawn;
  }
  const auto draw = [&] { return std::numbers::sqrt2 * draw_normal(*luck); };
  std::vector<double> normals(powers_.size());
  for (std::size_t bot = 0; bot < bots_; ++bot) {
    std::ranges::generate(normals, draw);
    std::ranges::transform(drawn[bot], product_of(roots_of_covariances_[bot], normals),
                           drawn[bot].begin(), std::plus());
    drawn[bot].front() += std::sqrt(misfit_) * draw();
  }
  return drawn;
}

double PayoffModel::lead_at(const MeasuredLead& place, const NumberRows& weights) const {
  double lead = 0;
  for (const auto& [feature, value] : features_of(place.opponents)) {
    lead += weights[place.bot][feature] * value;
  }
  return lead;
}

// A lineup of few groups tells less than the model does. But the leads among copies of one bot say
// whether that bot holds alone, and lie where the model fits worst. So those stay as measured.
double PayoffModel::trust_in(const MeasuredLead& measured) const {
  return measured.opponents.size() == 1 ? 1 : misfit_ / (misfit_ + measured.variance);
}

void PayoffModel::add_to(SymmetricGame& game, const NumberRows& weights, double scale) const {
  for (std::size_t bot = 0; bot < bots_; ++bot) {
    for (std::size_t feature = 0; feature < powers_.size(); ++feature) {
      game.terms.push_back({bot, powers_[feature], scale * weights[bot][feature]});
    }
  }
}

std::vector<PayoffModel::Guess> PayoffModel::guesses_against(std::span<const double> shares) const {
  std::vector<double> means;
  means.reserve(powers_.size());
  for (const Lineup& powers : powers_) {
    means.push_back(chance_of_seating(powers, shares));
  }
  // For each bot, this has the part of those means that no measured lead stands for.
  NumberRows modelled(bots_, means);
  for (const MeasuredLead& one : measured_) {
    const double part =
        trust_in(one) * seatings_of(one.opponents) * chance_of_seating(one.opponents, shares);
    for (const auto& [feature, value] : features_of(one.opponents)) {
      modelled[one.bot][feature] -= part * value;
    }
  }
  std::vector<Guess> guesses;
  for (std::size_t bot = 0; bot < bots_; ++bot) {
    const std::vector<double>& features = modelled[bot];
    const double part = std::max(0.0, features.front());
    const double from_weights = std::inner_product(
        features.begin(), features.end(), product_of(covariances_[bot], features).begin(), 0.0);
    guesses.push_back({part, std::max(0.0, from_weights) + part * part * misfit_});
  }
  return guesses;
}

}  // namespace snakeladder
