// The plan of `run` gives every table of every round a group id for good, however bots come, go and
// change, and it holds no list of tables.
//
// It is a list of stages that only grows. A stage has a format, a frozen roster and a range of
// rounds, and numbers all their tables: round after round, in the order of its Pairings. More
// rounds lengthen the last stage, and another roster appends one. A table that an earlier stage has
// in the same round belongs to that stage, and leaves a gap in the later one's ids.
//
// With bots a, b and c and two rounds, stage 0 has groups 0 to 5. Add d: stage 1 has groups 6 to
// 17, of which only the six tables with d are played.
#pragma once

#include <span>

#include "runner/schedule/pairings.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// The kinds of stage other than the formats. They have no pairings, and take ids as they go.
constexpr std::string_view ladder_kind = "ladder";
constexpr std::string_view sprt_kind = "sprt";

// The groups whose id leaves `index` when divided by `count`.
struct Shard {
  std::int64_t index = 0;
  std::int64_t count = 1;

  bool has(std::int64_t group) const { return group % count == index; }
  std::int64_t first_from(std::int64_t group) const {
    return group + (index - group % count + count) % count;
  }
};

struct PlannedTable {
  GroupId id{};
  std::int64_t round = 0;
  Entrants seats;
};

// A tournament's stages, and which of their groups one config wants played.
class Plan {
 public:
  // `wanted` gives the format, the roster and the number of rounds. Appends or lengthens a stage
  // if that is needed. Throws std::invalid_argument if ids would pass 2^53.
  Plan(std::vector<StageRecord> stages, const StageRecord& wanted, int players, std::int64_t seed,
       std::optional<MatchId> last_match_id);

  const std::vector<StageRecord>& stages() const { return records_; }
  int players() const { return players_; }

  // Not for a shard of a changed plan with millions of groups, which is taken as an even share.
  bool counts_exactly(Shard shard) const;
  std::int64_t wanted_matches(Shard shard) const;
  bool wants(GroupId group) const;

  // How far a walk over the wanted groups has come.
  struct Cursor {
    std::int64_t round = 0;
    std::size_t stages_done = 0;
    std::int64_t position = 0;
  };
  // Round by round, and in a round the latest stage first, so that a new bot catches up first.
  std::optional<PlannedTable> next(Cursor& cursor, Shard shard) const;

 private:
  struct Stage {
    StageRecord record;
    Pairings pairings;
    std::int64_t wanted_end = 0;  // of its groups in the wanted rounds
    bool all_wanted = false;      // of those
    // If few of its tables are wanted: far fewer tables, among which are all those.
    std::optional<Pairings> shortcut{};
  };

  void extend(const StageRecord& wanted, std::optional<MatchId> last_match_id);
  std::optional<Pairings> shortcut_for(const Stage& stage) const;
  static PlannedTable table_in(const Stage& stage, std::int64_t id);
  bool wants(const Stage& stage, const PlannedTable& table) const;
  std::optional<PlannedTable> next_in(const Stage& stage, Cursor& cursor, Shard shard) const;

  std::vector<StageRecord> records_;
  int players_;
  std::int64_t seed_;
  Pairings wanted_;
  std::int64_t rounds_;
  std::vector<Stage> stages_;  // those with pairings
};

// The first group id that neither a stage nor a stored match has.
GroupId first_free_group(std::span<const StageRecord> stages, int players,
                         std::optional<MatchId> last_match_id);

// Whether a stored stage is one that this release could have written.
bool is_sound(const StageRecord& stage, int players);

}  // namespace snakeladder
