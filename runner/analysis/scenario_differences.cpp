#include "runner/analysis/scenario_differences.hpp"

#include <fmt/format.h>

#include <numbers>

namespace snakeladder {
namespace {

// One bot in one part.
struct InPart {
  std::size_t part;
  const Standing* standing;
  Estimate in_others{};  // its mean rating in the other parts; NaN without others
};

// The errors of independent estimates add as squares. The lower and the upper ones are added apart.
Estimate plus(const Estimate& one, const Estimate& other) {
  const double sum = one.value + other.value;
  return {sum, sum - std::hypot(one.value - one.low, other.value - other.low),
          sum + std::hypot(one.high - one.value, other.high - other.value)};
}

Estimate times(const Estimate& estimate, double factor) {
  const auto [low, high] = std::minmax({estimate.low * factor, estimate.high * factor});
  return {estimate.value * factor, low, high};
}

void add_means_of_others(std::vector<InPart>& all) {
  const auto others = static_cast<double>(all.size()) - 1;
  for (InPart& own : all) {
    own.in_others = others > 0 ? Estimate{} : Estimate{NAN, NAN, NAN};
    for (const InPart& other : all) {
      if (&other != &own) {
        own.in_others = plus(own.in_others, times(other.standing->estimate(), 1 / others));
      }
    }
  }
}

Estimate difference_of(const InPart& own) {
  return plus(own.standing->estimate(), times(own.in_others, -1));
}

// Gives the difference in standard errors. A bot that wins or loses nearly everything has a vast
// error, which is all on the far side. Then its results are held against the others' rating
// instead.
double distance_of(const InPart& own, const Ranker::Defiance& defiance, double dispersion) {
  const Estimate difference = difference_of(own);
  const bool is_higher = difference.value > 0;
  const double by_ratings = normal_95 * difference.value /
                            (difference.value - (is_higher ? difference.low : difference.high));
  const double others_error =
      std::abs(own.in_others.value - (is_higher ? own.in_others.high : own.in_others.low));
  const double variance = std::max(dispersion, 1.0) * defiance.information;
  const double error_if_same =
      normal_95 * elo_per_strength * std::sqrt(variance) / defiance.information;
  const double spread = std::hypot(
      std::sqrt(variance), defiance.information * others_error / normal_95 / elo_per_strength);
  return own.standing->bound != Bound::none || own.standing->error > 3 * error_if_same
             ? std::max(by_ratings, std::abs(defiance.surprise) / spread)
             : by_ratings;
}

std::optional<std::size_t> bot_at_zero(const Ranking& ranking) {
  const std::span<const std::size_t> members = ranking.centre.members();
  return members.size() == 1 ? std::optional(members.front()) : std::nullopt;
}

}  // namespace

std::string note_on_zero(const Ranking& part) {
  const std::optional<std::size_t> bot = bot_at_zero(part);
  return bot ? fmt::format("All are measured against {}, so its own gains show as their losses.",
                           part.names[*bot])
             : "";
}

void give_one_zero(std::deque<Ranker>& parts, const Ranking& overall) {
  const std::span<const std::size_t> members = overall.centre.members();
  std::vector<std::size_t> played_in_all(members.begin(), members.end());
  std::vector<std::size_t> in_every_mean = played_in_all;
  for (const Ranker& ranker : parts) {
    if (const Ranking& ranking = ranker.ranking(); ranking.matches > 0) {
      std::erase_if(played_in_all, [&](std::size_t bot) { return ranking.played[bot] == 0; });
      std::erase_if(in_every_mean, [&](std::size_t bot) {
        return !std::ranges::binary_search(ranking.centre.members(), bot);
      });
    }
  }
  if (in_every_mean.empty() && !played_in_all.empty()) {
    in_every_mean = {played_in_all.front()};
  }
  for (Ranker& ranker : parts) {
    if (ranker.ranking().matches > 0 && !in_every_mean.empty()) {
      ranker.centre_on(in_every_mean);
    }
  }
}

Table differences_between(std::span<const PartRanking> parts, const RankedBots& ranked,
                          const std::string& part_column, const std::string& difference_column) {
  std::vector<std::vector<InPart>> by_bot(ranked.size());
  std::vector<std::vector<double>> supposed;
  for (const PartRanking& part : parts) {
    for (const Standing& standing : part.ranking.standings) {
      if (const auto bot = ranked.find(standing.entrant.id); bot && standing.is_rated()) {
        by_bot[*bot].push_back({supposed.size(), &standing});
      }
    }
    supposed.push_back(part.ranking.elos);
  }
  double tests = 0;
  for (std::vector<InPart>& all : by_bot) {
    add_means_of_others(all);
    // With two parts, one difference is the other's opposite.
    const std::size_t differences = all.size() > 2 ? all.size() : all.size() / 2;
    tests += static_cast<double>(differences);
    for (const InPart& own : all) {
      supposed[own.part][index(own.standing->entrant.id)] = own.in_others.value;
    }
  }
  std::vector<std::vector<Ranker::Defiance>> defiance;
  for (const PartRanking& part : parts) {
    const std::vector<double>& elos = supposed[defiance.size()];
    defiance.push_back(tests > 0 ? part.ranker.defiance_of(elos)
                                 : std::vector<Ranker::Defiance>(elos.size()));
  }

  Table table{{{"bot"}, {part_column}, {"matches"}, {"rank"}}};
  add_estimate_columns(table.columns, "elo", 0);
  add_estimate_columns(table.columns, difference_column, 0);
  table.columns.insert(table.columns.end(), {{"p_adjusted", 4}, {"significant"}});
  for (std::size_t bot = 0; bot < by_bot.size(); ++bot) {
    for (const InPart& own : by_bot[bot]) {
      const Standing& standing = *own.standing;
      const Ranking& ranking = parts[own.part].ranking;
      const std::size_t entrant = index(standing.entrant.id);
      // A bot that is the zero on its own has one rating everywhere, whatever its results.
      const bool is_zero = bot_at_zero(ranking) == entrant;
      const double distance =
          is_zero ? NAN : distance_of(own, defiance[own.part][entrant], ranking.dispersion);
      const double chance = tests * std::erfc(distance / std::numbers::sqrt2);
      Row& row = table.rows.emplace_back(Row{ranked[bot].label, parts[own.part].name,
                                             standing.matches, rank_or_missing(standing.rank)});
      add_estimate(row, standing.estimate());
      add_estimate(row, is_zero ? Estimate{NAN, NAN, NAN} : difference_of(own));
      row.insert(row.end(), {chance > 1 ? 1 : chance, chance < 0.05});
    }
  }
  return table;
}

}  // namespace snakeladder
