#pragma once

#include <array>
#include <map>

#include "runner/analysis/forfeit_outlier.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// Finds the sources of a merge in which bots forfeit at another rate than in the rest, as they do
// on a machine that is slow or lacks an interpreter.
//
// Shards get their groups by lot, so on equal machines the forfeits are dealt out by lot too. That
// is what Fisher's exact test assumes. It counts groups, since the matches of one share a seed. It
// compares only within one stage and scenario, since others have other opponents or boards.
class ForfeitRates {
 public:
  explicit ForfeitRates(std::span<const StageRecord> stages);

  // Each source's matches must come in the order of their ids.
  void add(std::size_t source, const MatchRecord& match);

  // Returns each source that has too many forfeits, or else one that has too few. Equal machines
  // that play different groups give an outlier in at most one merge of 10,000.
  std::vector<ForfeitOutlier> outliers() const;

 private:
  struct Subject {
    std::size_t stage;
    ScenarioId scenario;
    std::optional<EntrantId> entrant;

    bool operator<(const Subject& other) const {
      return std::tie(stage, scenario, entrant) <
             std::tie(other.stage, other.scenario, other.entrant);
    }
  };

  struct Tally {
    void add(GroupId group, Death death);

    std::int64_t groups = 0;
    std::array<std::int64_t, death_names.size()> forfeited{};  // groups, by cause
    GroupId last_group{-1};
    unsigned causes_in_last_group = 0;  // a bit for each
  };

  // The forfeits of one subject by one cause.
  struct Comparison {
    std::optional<EntrantId> entrant;
    Death cause;
    std::map<std::size_t, ForfeitShare> by_source;
  };

  std::vector<Comparison> comparisons() const;
  static std::optional<ForfeitOutlier> clearest_outlier(std::span<const Comparison> comparisons,
                                                        double level, bool with_more);

  std::vector<GroupId> first_groups_;                        // by stage
  std::map<Subject, std::map<std::size_t, Tally>> tallies_;  // by subject and source
};

}  // namespace snakeladder
