#include "runner/analysis/forfeit_rates.hpp"

#include <algorithm>
#include <cmath>

namespace snakeladder {
namespace {

double log_choose(std::int64_t from, std::int64_t chosen) {
  return std::lgamma(double(from + 1)) - std::lgamma(double(chosen + 1)) -
         std::lgamma(double(from - chosen + 1));
}

// Returns the chance that `own` gets at least its forfeits, if those of both are dealt out by lot.
// It must have the larger share, so that the terms only fall.
double chance_of_so_many(ForfeitShare own, ForfeitShare others) {
  const std::int64_t all = own.forfeited + others.forfeited;
  const double log_ways = log_choose(own.played + others.played, all);
  double chance = 0;
  for (std::int64_t here = own.forfeited; here <= std::min(all, own.played); ++here) {
    const double term =
        std::exp(log_choose(own.played, here) + log_choose(others.played, all - here) - log_ways);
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

// Among equally clear findings the last wins, so one that names a bot is preferred.
std::optional<ForfeitOutlier> ForfeitRates::clearest_outlier(
    std::span<const Comparison> comparisons, double level, bool with_more) {
  std::optional<ForfeitOutlier> clearest;
  for (const auto& [entrant, cause, by_source] : comparisons) {
    ForfeitShare all;
    for (const auto& [source, count] : by_source) {
      all = all + count;
    }
    for (const auto& [source, own] : by_source) {
      const ForfeitShare others = all - own;
      const ForfeitShare higher = with_more ? own : others;
      const ForfeitShare lower = with_more ? others : own;
      if (others.played == 0 || higher.share() - lower.share() < least_gap_in_forfeits) {
        continue;
      }
      if (const double chance = chance_of_so_many(higher, lower); chance <= level) {
        level = chance;
        clearest = ForfeitOutlier{source, entrant, cause, own, others, "groups"};
      }
    }
  }
  return clearest;
}

std::vector<ForfeitOutlier> ForfeitRates::outliers() const {
  std::vector<Comparison> left = comparisons();
  // Each source is tested for more and for fewer. With two sources, those tests coincide in pairs.
  std::size_t tests = 0;
  for (const Comparison& comparison : left) {
    tests += comparison.by_source.size() == 2 ? 2 : 2 * comparison.by_source.size();
  }
  const double level = false_alarm_chance / double(std::max<std::size_t>(tests, 1));

  // One outlier would hide the next among the others, so each is taken out when it is found.
  std::vector<ForfeitOutlier> outliers;
  while (const std::optional<ForfeitOutlier> outlier = clearest_outlier(left, level, true)) {
    outliers.push_back(*outlier);
    for (Comparison& comparison : left) {
      comparison.by_source.erase(outlier->source);
    }
  }
  if (outliers.empty()) {
    if (const std::optional<ForfeitOutlier> outlier = clearest_outlier(left, level, false)) {
      outliers.push_back(*outlier);
    }
  }
  return outliers;
}

}  // namespace snakeladder
