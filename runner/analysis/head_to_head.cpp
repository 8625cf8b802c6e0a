#include "runner/analysis/head_to_head.hpp"

#include <algorithm>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

constexpr double significance = 0.05;
constexpr std::size_t most_cycles = 100;

}  // namespace

RankedBots::RankedBots(const Ranking& ranking) : ranking_(&ranking), numbers_(ranking.elos.size()) {
  for (const Standing& standing : ranking.standings) {
    if (standing.is_rated()) {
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

void HeadToHead::add(const Results::Match& match, double weight) {
  // A CSV's group may hold any number of bots, and the triangle must stay small.
  constexpr std::size_t most_members = 1024;
  if (match.group != group_ || members_.size() > most_members) {
    close_group();
  }
  group_ = match.group;
  ++matches_;
  seated_.clear();
  for (const Results::Seat& seat : match.seats) {
    const auto bot = ranked_.find(static_cast<EntrantId>(seat.placing.entrant));
    if (!bot) {
      continue;
    }
    const std::size_t member = std::ranges::find(members_, *bot) - members_.begin();
    if (member == members_.size()) {
      for (const std::size_t other : members_) {
        pairs_in_group_.push_back({std::min(*bot, other), std::max(*bot, other)});
      }
      members_.push_back(*bot);
    }
    for (const auto& [other, other_place] : seated_) {
      if (other != member) {
        const auto [first, second] = std::minmax(member, other);
        PairInGroup& pair = pairs_in_group_[second * (second - 1) / 2 + first];
        const double score = score_against(seat.placing.place, other_place);
        pair.add(matches_, pair.better == *bot ? score : 1 - score, weight);
      }
    }
    seated_.emplace_back(member, seat.placing.place);
  }
}

// With copies, two bots meet in several pairs of seats. Those make one match, whose weight is their
// sum.
void HeadToHead::PairInGroup::add(std::int64_t match, double score_of_better, double of_seats) {
  if (match != last_match) {
    last_match = match;
    weight_in_last_match = 0;
    ++matches;
  }
  score += of_seats * score_of_better;
  weight += of_seats;
  squared_weights += of_seats * (2 * weight_in_last_match + of_seats);
  weight_in_last_match += of_seats;
}

void HeadToHead::close_group() {
  for (const PairInGroup& in_group : pairs_in_group_) {
    if (in_group.matches > 0) {
      Pair& pair = pairs_.at(in_group.better, in_group.worse);
      pair.score.add_group(in_group.score, in_group.weight);
      pair.squared_weights += in_group.squared_weights;
      pair.matches += in_group.matches;
    }
  }
  pairs_in_group_.clear();
  members_.clear();
}

std::optional<HeadToHead::Record> HeadToHead::between(std::size_t bot, std::size_t opponent) const {
  const Pair pair = pairs_.get(bot, opponent);
  if (pair.matches == 0) {
    return std::nullopt;
  }
  const Estimate score = pair.score.as_share();
  return Record{pair.matches,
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

// Gives the two-sided chance of a score this far from the supposed one, times the number of pairs
// (Bonferroni). The variance is at least that of independent matches, and the distance is cut by
// half a match, because a few groups can agree by chance.
double HeadToHead::adjusted_chance(const Pair& pair, double supposed) const {
  const GroupedRatio& score = pair.score;
  const double matches = pair.effective_matches();
  if (score.groups() < 2) {
    return 1;
  }
  const double variance = std::max(score.variance(), supposed * (1 - supposed) / matches);
  const double distance = std::abs(score.value() - supposed) - 0.5 / matches;
  if (distance <= 0 || distance * distance < 4 * variance) {
    return 1;
  }
  const double chance = 2 * student_tail(distance / std::sqrt(variance), score.groups() - 1);
  // Far from even odds the bell curve understates how often one or two upsets happen.
  const double upsets = matches * std::min(supposed, 1 - supposed);
  const double seen = matches * (supposed < 0.5 ? score.value() : 1 - score.value());
  const double rare = upsets < 5 && seen > upsets
                          ? std::exp(seen * std::log(upsets) - upsets - std::lgamma(seen + 1))
                          : 0;
  return std::min(1.0, std::max(chance, 2 * rare) * static_cast<double>(pairs_.entries().size()));
}

Table HeadToHead::surprises() const {
  Table result{{{"bot"}, {"opponent"}, {"matches"}}};
  add_estimate_columns(result.columns, "score", 3);
  result.columns.insert(result.columns.end(), {{"expected", 3}, {"p_adjusted", 4}});
  std::vector<std::tuple<double, std::size_t, std::size_t>> found;
  for (const auto& [better, worse, pair] : pairs_.entries()) {
    const double expected =
        expected_score((ranked_[better].elo - ranked_[worse].elo) / elo_per_strength);
    if (const double chance = adjusted_chance(pair, expected); chance < significance) {
      const bool above = pair.score.value() > expected;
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
  for (const auto& [better, worse, pair] : pairs_.entries()) {
    if (adjusted_chance(pair, 0.5) < significance) {
      const bool as_ranked = pair.score.value() > 0.5;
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
      if (!beats[third][first]) {
        continue;
      }
      for (std::size_t second = first + 1; second < size; ++second) {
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

std::string HeadToHead::describe_power() const {
  // A cycle shows four times in five if each of its three leads shows with a chance of 0.93. That
  // takes a lead this many standard errors above the threshold.
  constexpr double errors_to_spare = 1.47;
  if (ranked_.size() < 3) {
    return "A cycle takes three bots.";
  }
  std::vector<std::pair<std::int64_t, const Pair*>> by_matches;
  for (const auto& [better, worse, pair] : pairs_.entries()) {
    by_matches.emplace_back(pair.matches, &pair);
  }
  const std::size_t all = ranked_.size() * (ranked_.size() - 1) / 2;
  if (2 * by_matches.size() <= all) {
    return "Most pairs have not met, so a cycle of any size could have gone unseen.";
  }
  // The pairs that never met are not in the list, and all lie below the median.
  const auto median = by_matches.begin() + std::ptrdiff_t(all / 2 - (all - by_matches.size()));
  std::ranges::nth_element(by_matches, median);
  const Pair& pair = *median->second;
  const double matches = pair.effective_matches();
  const double distance =
      student_distance(significance / 2 / double(by_matches.size()), pair.score.groups() - 1);
  const double score =
      0.5 + 0.5 / matches +
      (distance + errors_to_spare) * std::sqrt(std::max(0.25 / matches, pair.score.variance()));
  return fmt::format(
      "With the median pair's {}, {}.", counted(pair.matches, "match", "matches"),
      score < 1 && pair.score.groups() > 1
          ? fmt::format(
                "a cycle shows four times in five if each bot scores {:.0f}% or more against "
                "the next; a smaller one could have gone unseen",
                std::ceil(100 * score))
          : "a cycle of any size could have gone unseen");
}

}  // namespace snakeladder
