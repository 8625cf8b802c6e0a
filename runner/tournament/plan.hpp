#pragma once

#include "runner/tournament/draw.hpp"
#include "storage/database.hpp"

namespace snakeladder {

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

struct Group {
  std::int64_t id = 0;
  std::int64_t round = 0;
  Entrants table;
};

// A tournament's stages, and which of their groups one config wants played.
//
// A stage numbers all tables of its rounds. A table that an earlier stage has in the same round
// belongs to that one, and leaves a gap in the later stage's ids. So every table of a round has one
// id for good, however bots come, go and change.
class Plan {
 public:
  // `wanted` gives the format, the roster and the number of rounds. Appends or lengthens a stage
  // if that is needed. Throws std::invalid_argument if ids would pass 2^53.
  Plan(std::vector<StageRecord> stages, const StageRecord& wanted, int players, std::int64_t seed,
       std::optional<std::int64_t> last_match_id);

  const std::vector<StageRecord>& stages() const { return records_; }
  int players() const { return players_; }

  std::int64_t wanted_matches(Shard shard) const;
  bool wants(std::int64_t group) const;
  // The first wanted group of the shard from this id on, for which `skip` is false.
  std::optional<Group> next(std::int64_t from, Shard shard,
                            const std::function<bool(std::int64_t)>& skip) const;

 private:
  struct Stage {
    StageRecord record;
    Draw draw;
    std::int64_t wanted_end = 0;  // of its groups in the wanted rounds
    bool all_wanted = false;      // of those
  };

  void extend(const StageRecord& wanted, std::optional<std::int64_t> last_match_id);
  static Group group_in(const Stage& stage, std::int64_t id);
  bool wants(const Stage& stage, const Group& group) const;

  std::vector<StageRecord> records_;
  int players_;
  std::int64_t seed_;
  Draw wanted_;
  std::int64_t rounds_;
  std::vector<Stage> stages_;  // all but a ladder's
};

// The first group id that neither a stage nor a stored match has.
std::int64_t first_free_group(std::span<const StageRecord> stages, int players,
                              std::optional<std::int64_t> last_match_id);

// The ids that some databases hold, read a stretch at a time.
class PlayedMatches {
 public:
  explicit PlayedMatches(std::span<const Database* const> databases);

  // The first from this id on, or id_limit. Ids must be asked for in rising order.
  std::int64_t first_from(std::int64_t id);

 private:
  struct Cursor {
    const Database* database;
    std::vector<std::int64_t> ids{};
    std::size_t at = 0;
  };

  std::vector<Cursor> cursors_;
};

std::int64_t count_missing(const Plan& plan, Shard shard, PlayedMatches played);

// The matches of a plan that are still missing, in the order of their ids.
class MissingMatches {
 public:
  MissingMatches(const Plan& plan, Shard shard, PlayedMatches played)
      : plan_(plan), shard_(shard), played_(std::move(played)) {}

  // The match's id. It belongs to group().
  std::optional<std::int64_t> next();
  const Group& group() const { return group_; }

 private:
  const Plan& plan_;
  Shard shard_;
  PlayedMatches played_;
  Group group_{.id = -1};
  SeatSet rotations_left_ = 0;
};

}  // namespace snakeladder
