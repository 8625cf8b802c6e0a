#pragma once

#include <map>
#include <set>

#include "runner/analysis/profiles.hpp"

namespace snakeladder {

enum class Outcome : std::uint8_t { win, draw, loss };
constexpr std::array<const char*, 3> outcome_names{"win", "draw", "loss"};

// Counts which key of rank_by set each bot apart from the best of the others, and how the bot had
// ended.
class DecidedBy {
 public:
  DecidedBy(const RankedBots& ranked, RankBy rank_by)
      : ranked_(ranked), rank_by_(std::move(rank_by)) {}

  void add(GroupRecords group);
  Table table() const;

 private:
  // Numbers each combination of the three, so that its count can lie in a flat list.
  std::size_t kind_of(Outcome outcome, std::size_t key, Death death) const;

  const RankedBots& ranked_;
  RankBy rank_by_;
  std::vector<std::vector<std::int64_t>> counts_;  // by bot and kind
};

// Sums up the figures that bots have written on their `stat:` lines.
class OwnFigures {
 public:
  // With `rows_wanted`, it saves memory by summing up only a little more than fills so many rows.
  // Those are of the first scenarios, and within one of the best bots.
  OwnFigures(const RankedBots& ranked, std::vector<Scenario> scenarios,
             std::optional<std::size_t> rows_wanted)
      : ranked_(ranked), scenarios_(std::move(scenarios)), rows_wanted_(rows_wanted) {}

  void add(GroupRecords group);

  // Says whether the rows of a ranked bot in a scenario are wanted. All rows may take far more
  // memory than the sums do. An empty choice wants all.
  using Choice = std::function<bool(std::size_t bot, ScenarioId scenario)>;
  Table table(const Choice& is_wanted) const;
  // Counts the rows that each bot has in each scenario. Where they were not summed up, it gives 1.
  using RowCounts = std::map<std::pair<std::size_t, ScenarioId>, std::size_t>;
  RowCounts row_counts() const;

 private:
  struct Sums {
    GroupedRatio mean;
    std::int64_t matches = 0;
    double min = INFINITY;
    double max = -INFINITY;
    // These two cover only the group that is being added.
    double group_sum = 0;
    double group_count = 0;
  };

  using Part = std::pair<ScenarioId, std::size_t>;  // one bot's figures in one scenario

  void drop_parts_beyond(std::size_t rows);

  const RankedBots& ranked_;
  std::vector<Scenario> scenarios_;
  std::optional<std::size_t> rows_wanted_;
  std::optional<Part> last_wanted_;
  std::set<Part> dropped_;
  // The key is the bot, the figure's name and the scenario. The first sums are for all matches, and
  // the others are for each outcome.
  std::map<std::tuple<std::size_t, std::string, ScenarioId>, std::array<Sums, 4>> sums_;
};

}  // namespace snakeladder
