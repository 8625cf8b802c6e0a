#include "runner/report/head_to_head.hpp"

#include <algorithm>

namespace snakeladder {
namespace {

constexpr double significance = 0.05;
constexpr std::size_t most_cycles = 100;

}  // namespace

Subjects::Subjects(const Ranking& ranking) : ranking_(ranking), numbers_(ranking.elos.size()) {
  for (const Standing& standing : ranking.standings) {
    if (standing.rank > 0) {
      numbers_[standing.entrant.id] = size_++;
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
  const auto place_in = [](const MatchRecord& match, std::int64_t entrant) {
    const auto seat = std::ranges::find(match.seats, entrant, &SeatRecord::entrant);
    return seat != match.seats.end() ? seat->place : 0;
  };
  std::vector<std::pair<std::size_t, std::vector<int>>> places;
  for (const SeatRecord& seat : group.front().seats) {
    if (const auto bot = subjects_.find(seat.entrant)) {
      places.emplace_back(*bot, std::vector<int>());
      for (const MatchRecord& match : group) {
        places.back().second.push_back(place_in(match, seat.entrant));
      }
    }
  }
  for (const auto& [better, own] : places) {
    for (const auto& [worse, other] : places) {
      if (better < worse) {
        double score = 0;
        for (std::size_t match = 0; match < group.size(); ++match) {
          score += score_against(own[match], other[match]);
        }
        scores_[better * subjects_.size() + worse].add_group(score, double(group.size()));
      }
    }
  }
}

const GroupedRatio* HeadToHead::find(std::size_t better, std::size_t worse) const {
  const auto found = scores_.find(better * subjects_.size() + worse);
  return found == scores_.end() ? nullptr : &found->second;
}

std::optional<HeadToHead::Record> HeadToHead::between(std::size_t bot, std::size_t opponent) const {
  const GroupedRatio* ratio = find(std::min(bot, opponent), std::max(bot, opponent));
  if (ratio == nullptr) {
    return std::nullopt;
  }
  const Estimate score = ratio->as_share();
  return Record{static_cast<std::int64_t>(ratio->base()),
                bot < opponent ? score : Estimate{1 - score.value, 1 - score.high, 1 - score.low},
                expected_score((subjects_[bot].elo - subjects_[opponent].elo) / elo_per_strength)};
}

Table HeadToHead::table(std::optional<std::size_t> bot) const {
  Table result{{{"bot"}, {"opponent"}, {"matches"}}};
  add_estimate_columns(result.columns, "score", 3);
  result.columns.push_back({"expected", 3});
  for (std::size_t first = bot.value_or(0); first < (bot ? *bot + 1 : subjects_.size()); ++first) {
    for (std::size_t second = bot ? 0 : first + 1; second < subjects_.size(); ++second) {
      if (const auto record = between(first, second)) {
        Row& row = result.rows.emplace_back(
            Row{subjects_[first].label, subjects_[second].label, record->matches});
        add_estimate(row, record->score);
        row.emplace_back(record->expected);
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
  return std::min(1.0, std::max(chance, 2 * rare) * static_cast<double>(scores_.size()));
}

Table HeadToHead::surprises() const {
  Table result{{{"bot"}, {"opponent"}, {"matches"}}};
  add_estimate_columns(result.columns, "score", 3);
  result.columns.insert(result.columns.end(), {{"expected", 3}, {"p_adjusted", 4}});
  std::vector<std::tuple<double, std::size_t, std::size_t>> found;
  for (const auto& [key, score] : scores_) {
    const std::size_t better = key / subjects_.size();
    const std::size_t worse = key % subjects_.size();
    const double expected =
        expected_score((subjects_[better].elo - subjects_[worse].elo) / elo_per_strength);
    if (const double chance = adjusted_chance(score, expected); chance < significance) {
      const bool above = score.value() > expected;
      found.emplace_back(chance, above ? better : worse, above ? worse : better);
    }
  }
  std::ranges::sort(found);
  for (const auto& [chance, bot, opponent] : found) {
    const Record record = between(bot, opponent).value();
    Row& row = result.rows.emplace_back(
        Row{subjects_[bot].label, subjects_[opponent].label, record.matches});
    add_estimate(row, record.score);
    row.insert(row.end(), {record.expected, chance});
  }
  return result;
}

Table HeadToHead::cycles() const {
  const std::size_t size = subjects_.size();
  std::vector<std::vector<bool>> beats(size, std::vector<bool>(size));
  for (const auto& [key, score] : scores_) {
    if (adjusted_chance(score, 0.5) < significance) {
      const bool as_ranked = score.value() > 0.5;
      beats[as_ranked ? key / size : key % size][as_ranked ? key % size : key / size] = true;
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
              Row{subjects_[first].label, subjects_[second].label, subjects_[third].label});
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
