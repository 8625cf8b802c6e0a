#include "runner/server/live_ranker.hpp"

#include <algorithm>
#include <utility>

namespace snakeladder {

Ranking LiveRanker::rank(const Results& results, const MatchIndex& index, bool is_playing) {
  // A failure makes it forget.
  const std::int64_t earlier = std::exchange(matches_when_exact_, -1);
  // A contest's places are not counted from the matches alone.
  is_exact_ = !is_playing || results.contest || results.matches > earlier + earlier / 10;
  if (is_exact_) {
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
  matches_when_exact_ = is_exact_ ? results.matches : earlier;
  return ranker.finish_with(intervals_.value());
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
  count_into(*counted_, {std::exchange(counted_end_, unchanged_end), unchanged_end});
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
