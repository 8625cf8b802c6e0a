#include "runner/server/live_ranker.hpp"

#include <algorithm>

namespace snakeladder {

Ranking LiveRanker::rank(const Results& results, const MatchIndex& index, bool is_playing) {
  const bool has_grown = results.matches > matches_when_exact_ + matches_when_exact_ / 10;
  // A contest's places are not counted from the matches alone.
  is_exact_ = !is_playing || results.contest || has_grown || has_other_field(results);
  // If this ranking throws, the next one must not build on it.
  field_.reset();
  if (is_exact_) {
    matches_when_exact_ = results.matches;
    counted_.reset();
    fit_ = {};
  }
  Ranker ranker = count(results, index);
  ranker.fit();
  fit_ = ranker.ranking().fit;
  if (is_exact_ || needs_intervals(ranker.ranking())) {
    const Duration work_before = own_processor_time();
    index.for_each_match(results.counting.ranges, {},
                         [&](const auto& match) { ranker.weigh(match); });
    intervals_ = ranker.intervals();
    played_at_intervals_ = ranker.ranking().played;
    centre_at_intervals_ = ranker.ranking().centre;
    intervals_due_ = Clock::now() + 100 * (own_processor_time() - work_before);
  }
  field_ = field_of(results);
  return ranker.finish_with(intervals_.value());
}

LiveRanker::Field LiveRanker::field_of(const Results& results) const {
  Field field{.members = {},
              .scenarios = results.scenarios,
              .notes = results.notes,
              .counting = results.counting_for(options_.scenarios, options_.excluded),
              .has_ladder = results.has_ladder};
  for (const Entrant& entrant : results.registry.entrants) {
    field.members.push_back(
        {entrant.name, entrant.listed, entrant.disqualified, entrant.is_reference,
         entrant.is_benched,
         entrant.listed ? results.registry.bots[index(entrant.bot)].failure.cause : ""});
  }
  return field;
}

Ranker LiveRanker::count(const Results& results, const MatchIndex& index) {
  const MatchId unchanged_end = index.first_changed();
  if (!counted_ || unchanged_end < counted_end_) {
    options_.earlier_fit = &fit_;
    counted_.emplace(results, options_);
    counted_end_ = {};
  }
  const auto count_into = [&](Ranker& ranker, MatchRange range) {
    index.for_each_match(results.counting.ranges, range,
                         [&](const auto& match) { ranker.count(match); });
  };
  count_into(*counted_, {counted_end_, unchanged_end});
  counted_end_ = unchanged_end;
  Ranker ranker = *counted_;
  count_into(ranker, {counted_end_});
  return ranker;
}

bool LiveRanker::needs_intervals(const Ranking& ranking) const {
  return Clock::now() >= intervals_due_ || ranking.centre != centre_at_intervals_ ||
         !std::ranges::equal(ranking.played, played_at_intervals_,
                             [](std::int64_t now, std::int64_t then) { return now <= 2 * then; });
}

}  // namespace snakeladder
