#include "runner/analysis/head_to_head.hpp"

#include <algorithm>

namespace snakeladder {
namespace {

constexpr double significance = 0.05;
constexpr std::size_t most_cycles = 100;

}  // namespace

RankedBots::RankedBots(const Ranking& ranking) : ranking_(&ranking), numbers_(ranking.elos.size()) {
  for (const Standing& standing : ranking.standings) {
    if (standing.rank > 0) {
      numbers_[index(standing.entrant.id)] = size_++;
    }
  }
}

void add_estimate_columns(std::vector<Column>& columns, const std::string& name, int decimals) {
  for (const char* ending : {"", "_low", "_high"}) {
    columns.push_back({name + ending, decimals});
  }
}

void add_estimate(Row& row, const Estimate& estimate) {
  row.insert(row.end(), {estimate.value, estimate.low, estimate.high});
}

void HeadToHead::add(GroupRecords group) {
  // Every match of a group has the same bots, in other seats.
  const auto place_in = [](const MatchRecord& match, EntrantId entrant) {
    const auto seat = std::ranges::find(match.seats, entrant, &SeatRecord::entrant);
    return seat != match.seats.end() ? seat->place : 0;
  };
  bots_.clear();
  places_.clear();
  for (const SeatRecord& seat : group.front().seats) {
    if (const auto bot = ranked_.find(seat.entrant)) {
      bots_.push_back(*bot);
      for (const MatchRecord& match : group) {
        places_.push_back(place_in(match, seat.entrant));
      }
    }
  }
  for (std::size_t one = 0; one < bots_.size(); ++one) {
    for (std::size_t other = 0; other < bots_.size(); ++other) {
      if (bots_[one] < bots_[other]) {
        double score = 0;
        for (std::size_t match = 0; match < group.size(); ++match) {
          score += score_against(places_[one * group.size() + match],
                                 places_[other * group.size() + match]);
        }
        scores_.at(bots_[one], bots_[other]).add_group(score, double(group.size()));
      }
    }
  }
}

std::optional<HeadToHead::Record> HeadToHead::between(std::size_t bot, std::size_t opponent) const {
  const GroupedRatio ratio = scores_.get(bot, opponent);
  if (ratio.groups() == 0) {
    return std::nullopt;
  }
  const Estimate score = ratio.as_share();
  return Record{static_cast<std::int64_t>(ratio.base()),
                bot < opponent ? score : Estimate{1 - score.value, 1 - score.high, 1 - score.low},
                expected_score((ranked_[bot].elo - ranked_[opponent].elo) / elo_per_strength)};
}

Table HeadToHead::table(std::optional<std::size_t> bot) const {
  Table result{{{"bot"}, {"opponent"}, {"matches"}}};
  add_estimate_columns(result.columns, "score", 3);
  result.columns.push_back({"expected", 3});
  for (std::size_t first = bot.value_or(0); first < (bot ? *bot + 1 : ranked_.size()); ++first) {
    for (std::size_t second = bot ? 0 : first + 1; second < ranked_.size(); ++second) {
      if (const auto record = between(first, second)) {
        const auto [score, low, high] = record->score;
        result.rows.push_back({ranked_[first].label, ranked_[second].label, record->matches, score,
                               low, high, record->expected});
      }
    }
  }
  if (bot) {
    std::ranges::stable_sort(result.rows, std::greater(),
                             [](const Row& row) { return std::get<double>(row[3]); });
  }
  return result;
}

// Two-sided, times the number of pairs (Bonferroni). The variance is at least that of independent
// matches, and the distance is cut by half a match, because a few groups can agree by chance.
double HeadToHead::adjusted_chance(const GroupedRatio& score, double supposed) const {
  if (score.groups() < 2) {
    return 1;
  }
  const double variance = std::max(score.variance(), supposed * (1 - supposed) / score.base());
  const double distance = std::abs(score.value() - supposed) - 0.5 / score.base();
  if (distance <= 0 || distance * distance < 4 * variance) {
    return 1;
  }
  const double chance = 2 * student_tail(distance / std::sqrt(variance), score.groups() - 1);
  // Far from even odds the bell curve understates how often one or two upsets happen.
  const double upsets = score.base() * std::min(supposed, 1 - supposed);
  const double seen = score.base() * (supposed < 0.5 ? score.value() : 1 - score.value());
  const double rare = upsets < 5 && seen > upsets
                          ? std::exp(seen * std::log(upsets) - upsets - std::lgamma(seen + 1))
                          : 0;
  return std::min(1.0, std::max(chance, 2 * rare) * static_cast<double>(scores_.entries().size()));
}

Table HeadToHead::surprises() const {
  Table result{{{"bot"}, {"opponent"}, {"matches"}}};
  add_estimate_columns(result.columns, "score", 3);
  result.columns.insert(result.columns.end(), {{"expected", 3}, {"p_adjusted", 4}});
  std::vector<std::tuple<double, std::size_t, std::size_t>> found;
  for (const auto& [better, worse, score] : scores_.entries()) {
    const double expected =
        expected_score((ranked_[better].elo - ranked_[worse].elo) / elo_per_strength);
    if (const double chance = adjusted_chance(score, expected); chance < significance) {
      const bool above = score.value() > expected;
      found.emplace_back(chance, above ? better : worse, above ? worse : better);
    }
  }
  std::ranges::sort(found);
  for (const auto& [chance, bot, opponent] : found) {
    const Record record = between(bot, opponent).value();
    Row& row =
        result.rows.emplace_back(Row{ranked_[bot].label, ranked_[opponent].label, record.matches});
    add_estimate(row, record.score);
    row.insert(row.end(), {record.expected, chance});
  }
  return result;
}

Table HeadToHead::cycles() const {
  const std::size_t size = ranked_.size();
  std::vector<std::vector<bool>> beats(size, std::vector<bool>(size));
  for (const auto& [better, worse, score] : scores_.entries()) {
    if (adjusted_chance(score, 0.5) < significance) {
      const bool as_ranked = score.value() > 0.5;
      beats[as_ranked ? better : worse][as_ranked ? worse : better] = true;
    }
  }
  Table result{{{"first"}, {"second"}, {"third"}}};
  for (const char* name : {"first_v_second", "second_v_third", "third_v_first"}) {
    add_estimate_columns(result.columns, name, 3);
  }
  // Each cycle is named from its best ranked bot, which some worse ranked one must beat.
  for (std::size_t first = 0; first < size; ++first) {
    for (std::size_t third = first + 1; third < size; ++third) {
      for (std::size_t second = first + 1; beats[third][first] && second < size; ++second) {
        if (beats[first][second] && beats[second][third] && result.rows.size() < most_cycles) {
          Row& row = result.rows.emplace_back(
              Row{ranked_[first].label, ranked_[second].label, ranked_[third].label});
          add_estimate(row, between(first, second).value().score);
          add_estimate(row, between(second, third).value().score);
          add_estimate(row, between(third, first).value().score);
        }
      }
    }
  }
  return result;
}

}  // namespace snakeladder
