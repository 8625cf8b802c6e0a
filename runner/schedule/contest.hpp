#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runner/schedule/formats.hpp"
#include "runner/schedule/scheduler.hpp"
#include "storage/counting.hpp"

namespace snakeladder {

struct ContestSetup {
  const Format* format = nullptr;
  Entrants roster;                  // in the order of their seeds
  std::vector<Scenario> scenarios;  // all with one size of table
  // This is the config's key. Format::rounds_are_groups says what it counts.
  std::int64_t rounds = 1;
  int stride = 2;
  GroupId first_group{};

  int players() const { return scenarios.front().players; }
};

struct ContestStandings {
  // What one bot has achieved. More points rank higher, and the tie-break orders equal ones.
  struct Achievement {
    double points = 0;
    double tiebreak = 0;
    Row cells{};  // for the format's columns
  };
  // This is one duel of a bracket. A side is missing while it is not known. A bye has no second
  // side.
  struct Pairing {
    std::int64_t round = 0;
    std::string stage;
    std::array<std::optional<EntrantId>, 2> sides{};
    std::optional<std::array<double, 2>> scores{};
    std::optional<EntrantId> winner{};
    std::string decided_by{};  // "score", "forfeits", "seed" or "bye"
  };

  // This is one table that has ended, or one bye, in a format that counts points. Both numbers
  // start at 0, and a bye has no table.
  struct Sitting {
    std::int64_t round = 0;
    std::optional<std::int64_t> table{};
    std::vector<std::pair<EntrantId, double>> points{};
  };

  const Format* format = nullptr;
  Entrants roster;
  std::map<EntrantId, Achievement> places{};
  std::vector<Pairing> bracket{};  // empty for a format that has none
  bool bracket_is_one_tree = false;
  std::int64_t rounds_ended = 0;
  std::int64_t rounds = 0;
  // These come round by round. A format with a bracket has none, and gives no list.
  std::optional<std::vector<Sitting>> sittings{};

  bool is_finished() const { return rounds_ended == rounds; }
};

// A tournament of rounds whose tables follow from the results of the rounds before. It keeps
// nothing but those results, so it goes on after a kill as it would have. Each round has room
// for a fixed number of tables, and each table has a fixed stretch of group ids.
class Contest {
 public:
  static std::unique_ptr<Contest> make(const ContestSetup& setup);
  Contest(const Contest&) = delete;
  Contest& operator=(const Contest&) = delete;
  virtual ~Contest() = default;

  const ContestSetup& setup() const { return setup_; }
  std::int64_t rounds() const { return shape_.rounds; }
  std::int64_t groups_at_table() const { return shape_.groups_at_table; }
  GroupId id_of(std::int64_t round, std::int64_t table, std::int64_t group) const;
  GroupId end_of_ids() const { return id_of(rounds(), 0, 0); }
  MatchRange match_ids() const {
    return {first_match_of(setup_.first_group, setup_.stride),
            first_match_of(end_of_ids(), setup_.stride)};
  }
  bool owns(GroupId group) const { return group >= setup_.first_group && group < end_of_ids(); }
  // A decider's matches are among these until the results show that it is not needed.
  std::int64_t all_matches() const;

  // Ignores a group that belongs to another stage, or was cut short.
  void add(std::span<const MatchRecord> group);
  bool has_ended(std::int64_t round) const;

  // The rounds before must have ended. A table is empty where there is a bye.
  virtual std::vector<Entrants> tables_of(std::int64_t round) const = 0;
  virtual ContestStandings standings() const = 0;

 protected:
  struct Shape {
    std::int64_t rounds;
    std::int64_t tables_in_round;
    std::int64_t groups_at_table;
  };
  struct Tally {
    std::int64_t half_points = 0;  // 2 for each opponent that it beat in a match, 1 for a tie
    std::int64_t forfeits = 0;
  };
  using TableResult = std::map<EntrantId, Tally>;

  Contest(const ContestSetup& setup, Shape shape) : setup_(setup), shape_(shape) {}
  virtual std::int64_t tables_played_in(std::int64_t round) const = 0;
  // Gives null until all the table's groups have ended.
  const TableResult* result_at(std::int64_t round, std::int64_t table) const;
  ContestStandings empty_standings() const;

 private:
  struct TableProgress {
    TableResult result;
    std::int64_t groups = 0;
  };

  ContestSetup setup_;
  Shape shape_;
  std::map<std::int64_t, TableProgress> tables_;       // by round * tables_in_round + table
  std::map<std::int64_t, std::int64_t> tables_ended_;  // by round
};

}  // namespace snakeladder
