#include "runner/rating/matchmaker.hpp"

#include <limits>

namespace snakeladder {
namespace {

constexpr double prior_information = (elo_per_strength / 400) * (elo_per_strength / 400);
// How far from a bot's rating its opponents are sought. Closer ones tell more about the pair, but
// tie the two ends of the ladder together less.
constexpr double reach = 75 / elo_per_strength;
constexpr int candidates = 8;
// Even a bot with no near rival keeps playing, so that its interval keeps shrinking.
constexpr double least_crowding = 0.5;

double information_of(double strength_gap) {
  const double expected = expected_score(strength_gap);
  return expected * (1 - expected);
}

}  // namespace

void Matchmaker::set_active(std::vector<std::size_t> entrants) {
  active_ = std::move(entrants);
  beliefs_.resize(std::max(beliefs_.size(), std::ranges::max(active_) + 1),
                  {.information = prior_information});
  sort_active();
}

void Matchmaker::adopt(const PairTotals& totals, const Fit& fit) {
  beliefs_.resize(std::max(beliefs_.size(), totals.size()));
  for (std::size_t bot = 0; bot < totals.size(); ++bot) {
    Belief& belief = beliefs_[bot];
    belief.strength = fit.strengths[bot];
    belief.information = prior_information;
    belief.promised = 0;
    for (std::size_t other = 0; other < totals.size(); ++other) {
      if (const double weight = totals.weight(bot, other); weight > 0) {
        belief.information += weight * information_of(belief.strength - fit.strengths[other]);
      }
    }
  }
  sort_active();
}

void Matchmaker::sort_active() {
  std::ranges::stable_sort(active_, {}, [&](std::size_t bot) { return beliefs_[bot].strength; });
  for (const std::size_t bot : active_) {
    Belief& belief = beliefs_[bot];
    double rivals = least_crowding;
    for (const std::size_t other : active_) {
      const double gap = belief.strength - beliefs_[other].strength;
      const double variance = belief.variance() + beliefs_[other].variance();
      rivals += other == bot || gap * gap > 25 * variance ? 0 : std::exp(-gap * gap / variance / 2);
    }
    belief.crowding = rivals / std::sqrt(belief.variance());
  }
}

void Matchmaker::observe(std::span<const Placing> placings) {
  for_each_pair(placings, [&](std::size_t first, std::size_t second, double score, double weight) {
    const double gap = beliefs_[first].strength - beliefs_[second].strength;
    const double surprise = weight * (score - expected_score(gap));
    const double gained = weight * information_of(gap);
    for (const std::size_t bot : {first, second}) {
      Belief& belief = beliefs_[bot];
      belief.information += gained;
      belief.promised = std::max(0.0, belief.promised - gained);
      belief.strength += (bot == first ? surprise : -surprise) / belief.information;
    }
  });
}

std::vector<std::size_t> Matchmaker::next_table() {
  const std::size_t first =
      std::ranges::max(active_, {}, [&](std::size_t bot) { return beliefs_[bot].need(); });
  const Belief host = beliefs_[first];
  const double spread = std::sqrt(reach * reach + host.variance());
  std::vector<std::size_t> table{first};
  while (table.size() < players_) {
    std::size_t best = first;
    double best_worth = -1;
    for (int drawn = 0; drawn < candidates; ++drawn) {
      const std::size_t guest = nearest_free(host.strength + spread * normal(), table);
      const double worth = information_of(host.strength - beliefs_[guest].strength) *
                           (host.need() + beliefs_[guest].need());
      if (worth > best_worth) {
        best = guest;
        best_worth = worth;
      }
    }
    table.push_back(best);
  }

  const auto players = static_cast<double>(players_);
  const double group_weight = players * 3 / (players + 1);
  for (const std::size_t bot : table) {
    // A bot that plays alone learns nothing, but must still give way to the next.
    beliefs_[bot].promised += players_ == 1 ? 1 : 0;
    for (const std::size_t other : table) {
      const double gap = beliefs_[bot].strength - beliefs_[other].strength;
      beliefs_[bot].promised += other == bot ? 0 : group_weight * information_of(gap);
    }
  }
  return table;
}

double Matchmaker::normal() {
  const auto uniform = [&] { return (static_cast<double>(random_.next() >> 11U) + 1) * 0x1p-53; };
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

// A scan, because strengths have moved since active_ was sorted. It starts anywhere, so that
// equals are picked evenly.
std::size_t Matchmaker::nearest_free(double strength, std::span<const std::size_t> seated) {
  std::size_t nearest = 0;
  double least_gap = std::numeric_limits<double>::infinity();
  std::size_t at = random_.below(static_cast<std::uint32_t>(active_.size()));
  for (std::size_t left = active_.size(); left > 0; --left) {
    const std::size_t bot = active_[at];
    at = at + 1 == active_.size() ? 0 : at + 1;
    const double gap = std::abs(beliefs_[bot].strength - strength);
    if (gap < least_gap && std::ranges::count(seated, bot) == 0) {
      nearest = bot;
      least_gap = gap;
    }
  }
  return nearest;
}

}  // namespace snakeladder
