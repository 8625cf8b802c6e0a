#include "runner/cluster/forfeit_rates.hpp"

#include <algorithm>
#include <cmath>

namespace snakeladder {
namespace {

// All tests of a merge share this chance of a false alarm equally.
constexpr double false_alarm_chance = 1e-4;
// No two machines are quite alike, and enough matches would prove it. A smaller gap between two
// shares of groups is let pass.
constexpr double least_gap_in_forfeits = 0.02;

double log_choose(std::int64_t from, std::int64_t chosen) {
  return std::lgamma(double(from + 1)) - std::lgamma(double(chosen + 1)) -
         std::lgamma(double(from - chosen + 1));
}

// Returns the chance that `own` gets at least its forfeits, if those of both are dealt out by lot.
// It must have the larger share, so that the terms only fall.
double chance_of_so_many(ForfeitRates::Count own, ForfeitRates::Count others) {
  const std::int64_t all = own.forfeited + others.forfeited;
  const double log_ways = log_choose(own.groups + others.groups, all);
  double chance = 0;
  for (std::int64_t here = own.forfeited; here <= std::min(all, own.groups); ++here) {
    const double term =
        std::exp(log_choose(own.groups, here) + log_choose(others.groups, all - here) - log_ways);
    chance += term;
    if (term <= chance * 1e-12) {
      break;
    }
  }
  return chance;
}

}  // namespace

ForfeitRates::ForfeitRates(std::span<const StageRecord> stages) {
  for (const StageRecord& stage : stages) {
    first_groups_.push_back(GroupId{stage.first_group});
  }
}

void ForfeitRates::Tally::add(GroupId group, Death death) {
  if (group != last_group) {
    ++groups;
    last_group = group;
    causes_in_last_group = 0;
  }
  const auto cause = static_cast<unsigned>(death);
  if (is_forfeit(death) && (causes_in_last_group & (1U << cause)) == 0) {
    causes_in_last_group |= 1U << cause;
    ++forfeited[cause];
  }
}

void ForfeitRates::add(std::size_t source, const MatchRecord& match) {
  const std::size_t stage =
      std::ranges::upper_bound(first_groups_, match.group) - first_groups_.begin();
  Tally& all_bots = tallies_[{stage, match.scenario, std::nullopt}][source];
  for (const SeatRecord& seat : match.seats) {
    all_bots.add(match.group, seat.death);
    tallies_[{stage, match.scenario, seat.entrant}][source].add(match.group, seat.death);
  }
}

std::vector<ForfeitRates::Comparison> ForfeitRates::comparisons() const {
  std::vector<Comparison> comparisons;
  for (const auto& [subject, sources] : tallies_) {
    for (std::size_t cause = 0; cause < death_names.size(); ++cause) {
      const auto has_any = [&](const auto& entry) { return entry.second.forfeited[cause] > 0; };
      if (sources.size() < 2 || std::ranges::none_of(sources, has_any)) {
        continue;
      }
      comparisons.push_back({subject.entrant, static_cast<Death>(cause)});
      for (const auto& [source, tally] : sources) {
        comparisons.back().by_source[source] = {tally.forfeited[cause], tally.groups};
      }
    }
  }
  return comparisons;
}

// Of findings that are as clear, one that names a bot is preferred.
std::optional<ForfeitRates::Outlier> ForfeitRates::clearest_outlier(
    std::span<const Comparison> comparisons, double level, bool with_more) {
  std::optional<Outlier> clearest;
  for (const auto& [entrant, cause, by_source] : comparisons) {
    Count all;
    for (const auto& [source, count] : by_source) {
      all = {all.forfeited + count.forfeited, all.groups + count.groups};
    }
    for (const auto& [source, own] : by_source) {
      const Count others{all.forfeited - own.forfeited, all.groups - own.groups};
      const Count higher = with_more ? own : others;
      const Count lower = with_more ? others : own;
      if (others.groups == 0 || higher.share() - lower.share() < least_gap_in_forfeits) {
        continue;
      }
      if (const double chance = chance_of_so_many(higher, lower); chance <= level) {
        level = chance;
        clearest = Outlier{source, entrant, cause, own, others};
      }
    }
  }
  return clearest;
}

std::vector<ForfeitRates::Outlier> ForfeitRates::outliers() const {
  std::vector<Comparison> left = comparisons();
  // Each source is tested for more and for fewer. With two sources, those tests coincide in pairs.
  std::size_t tests = 0;
  for (const Comparison& comparison : left) {
    tests += comparison.by_source.size() == 2 ? 2 : 2 * comparison.by_source.size();
  }
  const double level = false_alarm_chance / double(std::max<std::size_t>(tests, 1));

  // One outlier would hide the next among the others, so each is taken out when it is found.
  std::vector<Outlier> outliers;
  while (const std::optional<Outlier> outlier = clearest_outlier(left, level, true)) {
    outliers.push_back(*outlier);
    for (Comparison& comparison : left) {
      comparison.by_source.erase(outlier->source);
    }
  }
  if (outliers.empty()) {
    if (const std::optional<Outlier> outlier = clearest_outlier(left, level, false)) {
      outliers.push_back(*outlier);
    }
  }
  return outliers;
}

}  // namespace snakeladder
