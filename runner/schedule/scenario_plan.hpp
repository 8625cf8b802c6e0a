#pragma once

#include "runner/schedule/stages.hpp"

namespace snakeladder {

// A stage's tables are numbered on from its first group id. Where a group takes one id, as without
// scenarios, that number is its id.

// The tables whose number leaves `index` when divided by `count`.
struct Shard {
  std::int64_t index = 0;
  std::int64_t count = 1;

  bool has(std::int64_t table) const { return table % count == index; }
  std::int64_t first_from(std::int64_t table) const {
    return table + (index - table % count + count) % count;
  }
};

struct PlannedTable {
  GroupId id{};
  std::int64_t round = 0;
  Entrants seats;
  ScenarioId scenario{};
  std::int64_t number = 0;
  // In the order of the roster, copies would always be neighbours, however the seats rotate.
  bool is_seated_by_lot = false;
};

// Which groups of one scenario's stages a config wants played.
class ScenarioPlan {
 public:
  // The stages must cover what is wanted.
  ScenarioPlan(std::span<const StageRecord> stages, const StageRecord& wanted,
               const Numbering& numbering);

  // This is false for a shard of a changed plan with millions of groups. Counting those would be
  // slow, so wanted_matches() then gives an even share.
  bool counts_exactly(Shard shard) const;
  std::int64_t wanted_matches(Shard shard) const;
  // An id that a large group keeps free counts as that group's.
  bool wants(GroupId group, Shard shard) const;

  // How far a walk over the wanted groups has come.
  struct Cursor {
    std::int64_t round = 0;
    std::size_t stages_done = 0;
    std::int64_t position = 0;
  };
  // Gives the tables round by round. In a round the latest stage leads, so that a new bot catches
  // up first.
  std::optional<PlannedTable> next(Cursor& cursor, Shard shard) const;

 private:
  struct Stage {
    StageRecord record;
    Pairings pairings;
    // The stage's tables in the wanted rounds have numbers below this.
    std::int64_t wanted_end = 0;
    // This says whether every one of those tables is wanted.
    bool all_wanted = false;
    // If few are wanted, these far smaller pairings hold them all, and are walked instead.
    std::optional<Pairings> shortcut{};
  };

  std::optional<Pairings> shortcut_for(const Stage& stage) const;
  PlannedTable table_in(const Stage& stage, std::int64_t number) const;
  bool wants(const Stage& stage, const PlannedTable& table) const;
  std::optional<PlannedTable> next_in(const Stage& stage, Cursor& cursor, Shard shard) const;

  int players_;
  int ids_for_group_;
  std::int64_t seed_;
  Pairings wanted_;
  std::int64_t rounds_;
  std::vector<Stage> stages_;
};

}  // namespace snakeladder
