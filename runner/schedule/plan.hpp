// The plan of `run` gives every table of every round a group id for good, however bots come, go and
// change, and it holds no list of tables.
//
// It is a list of stages that only grows. A stage has a scenario, a format, a frozen roster and a
// range of rounds, and numbers all their tables: round after round, in the order of its Pairings.
// More rounds lengthen the last stage, and another roster appends one. A table that an earlier
// stage has in the same round belongs to that stage, and leaves a gap in the later one's ids.
//
// With bots a, b and c and two rounds, stage 0 has groups 0 to 5. Add d: stage 1 has groups 6 to
// 17, of which only the six tables with d are played.
#pragma once

#include <deque>

#include "runner/schedule/scenario_plan.hpp"

namespace snakeladder {

// A tournament's stages, and which of their groups one config wants played.
class Plan {
 public:
  // `wanted` gives the format, the roster and the number of rounds, for each of the `scenarios`.
  // Appends or lengthens stages if that is needed. Throws std::invalid_argument if ids would pass
  // 2^53.
  Plan(std::vector<StageRecord> stages, StageRecord wanted, std::span<const ScenarioId> scenarios,
       Numbering numbering);

  const std::vector<StageRecord>& stages() const { return records_; }
  const Numbering& numbering() const { return numbering_; }

  // These three answer for all scenarios together. ScenarioPlan describes them.
  bool counts_exactly(Shard shard) const;
  std::int64_t wanted_matches(Shard shard) const;
  bool wants(GroupId group, Shard shard = {}) const;

  // How far a walk over the wanted groups has come.
  struct Cursor {
    struct InTurn {
      const ScenarioPlan* plan;
      ScenarioPlan::Cursor cursor;
      PlannedTable next;
    };
    std::deque<InTurn> in_turn;
    bool started = false;
  };
  // Gives the tables round by round. Within a round the scenarios take turns, so that a large one
  // holds up no other.
  std::optional<PlannedTable> next(Cursor& cursor, Shard shard) const;

 private:
  void extend(const StageRecord& wanted);

  std::vector<StageRecord> records_;
  Numbering numbering_;
  std::vector<ScenarioPlan> plans_;
};

}  // namespace snakeladder
