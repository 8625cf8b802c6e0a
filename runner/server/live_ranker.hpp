#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "runner/analysis/ranker.hpp"
#include "runner/base/clocks.hpp"
#include "runner/server/match_index.hpp"

namespace snakeladder {

// Ranks a growing database again and again. Once its runner has ended, the ranking is exactly that
// of `rank`. During play it takes every match too, but spares the work whose outcome moves slowly.
// The prior is estimated when the matches have grown by a tenth. The intervals are renewed as often
// as a hundredth of one core allows. They are renewed at once if some bot's matches have doubled,
// or if the zero or a bound has changed.
class LiveRanker {
 public:
  explicit LiveRanker(RankOptions options) : options_(std::move(options)) {}

  // Call it after each update of the index. It reads the matches from there.
  Ranking rank(const Results& results, const MatchIndex& index, bool is_playing);
  // Whether the last ranking spared nothing.
  bool is_exact() const { return is_exact_; }
  // Whether anything but the matches differs from what it last ranked. It then starts afresh.
  bool has_other_field(const Results& results) const { return field_of(results) != field_; }

 private:
  // This is all that a ranking depends on, apart from the matches.
  struct Field {
    struct Member {
      std::string name;
      bool listed = false;
      std::string disqualified;
      bool is_reference = false;
      bool is_benched = false;
      std::string failure;

      bool operator==(const Member&) const = default;
    };
    std::vector<Member> members;
    std::vector<std::string> scenarios;
    std::vector<std::string> notes;
    Counting counting;
    bool has_ladder = false;

    bool operator==(const Field&) const = default;
  };

  Field field_of(const Results& results) const;
  Ranker count(const Results& results, const MatchIndex& index);
  bool needs_intervals(const Ranking& ranking) const;

  RankOptions options_;
  bool is_exact_ = true;
  std::optional<Field> field_;  // empty until a ranking has succeeded, and after one has failed
  std::int64_t matches_when_exact_ = 0;
  Fit fit_;
  // This ranker has counted the matches before `counted_end_`, and has not been fitted.
  std::optional<Ranker> counted_;
  MatchId counted_end_{};
  std::optional<Intervals> intervals_;
  std::vector<std::int64_t> played_at_intervals_;  // by entrant
  Centre centre_at_intervals_;
  Clock::time_point intervals_due_;
};

}  // namespace snakeladder
