#include "runner/tournament/plan.hpp"

#include "runner/text/strings.hpp"

namespace snakeladder {
namespace {

bool is_drawn(const StageRecord& stage) {
  return stage.kind != ladder_kind && stage.kind != sprt_kind;
}

Draw draw_of(const StageRecord& stage, int players, std::int64_t seed) {
  return {parse_keyword<Format>(stage.kind, format_names, "kind of stage"), stage.roster, players,
          static_cast<std::uint64_t>(seed)};
}

}  // namespace

std::int64_t first_free_group(std::span<const StageRecord> stages, int players,
                              std::optional<std::int64_t> last_match_id) {
  std::int64_t free = last_match_id ? *last_match_id / players + 1 : 0;
  if (!stages.empty()) {
    const StageRecord& last = stages.back();
    const std::int64_t tables = is_drawn(last) ? draw_of(last, players, 0).tables_per_round() : 0;
    free = std::max(free, last.first_group + (last.end_round - last.first_round) * tables);
  }
  return free;
}

Plan::Plan(std::vector<StageRecord> stages, const StageRecord& wanted, int players,
           std::int64_t seed, std::optional<std::int64_t> last_match_id)
    : records_(std::move(stages)),
      players_(players),
      seed_(seed),
      wanted_(draw_of(wanted, players, seed)),
      rounds_(wanted.end_round) {
  extend(wanted, last_match_id);
  std::int64_t rounds_before = 0;
  for (const StageRecord& record : records_) {
    if (!is_drawn(record)) {
      continue;
    }
    Stage& stage = stages_.emplace_back(Stage{record, draw_of(record, players, seed)});
    const std::int64_t rounds = std::min(record.end_round, rounds_) - record.first_round;
    stage.wanted_end =
        record.first_group + std::max<std::int64_t>(rounds, 0) * stage.draw.tables_per_round();
    stage.all_wanted = record.first_round >= rounds_before && wanted_.covers(stage.draw);
    rounds_before = std::max(rounds_before, record.end_round);
  }
}

void Plan::extend(const StageRecord& wanted, std::optional<std::int64_t> last_match_id) {
  // A stage starts at a later round only if earlier stages cover those before, so one pass will do.
  std::int64_t covered = 0;
  for (const StageRecord& record : records_) {
    if (is_drawn(record) && record.first_round <= covered &&
        draw_of(record, players_, seed_).covers(wanted_)) {
      covered = std::max(covered, record.end_round);
    }
  }
  if (covered >= rounds_) {
    return;
  }
  const std::int64_t first_group = first_free_group(records_, players_, last_match_id);
  if (wanted_.tables_per_round() > (id_limit / players_ - first_group) / (rounds_ - covered)) {
    refuse("the plan would have over 2^53 matches; use fewer rounds, or format = \"random\"");
  }
  // Lengthened, the last stage gives the ids that a fresh run of all the rounds would.
  if (!records_.empty() && records_.back().kind == wanted.kind &&
      records_.back().roster == wanted.roster && records_.back().end_round == covered) {
    records_.back().end_round = rounds_;
  } else {
    records_.push_back({wanted.kind, first_group, covered, rounds_, wanted.roster});
  }
}

Group Plan::group_in(const Stage& stage, std::int64_t id) {
  const std::int64_t offset = id - stage.record.first_group;
  const std::int64_t round = stage.record.first_round + offset / stage.draw.tables_per_round();
  return {id, round, stage.draw.table(round, offset % stage.draw.tables_per_round())};
}

bool Plan::wants(const Stage& stage, const Group& group) const {
  const auto has_it = [&](const Stage& earlier) {
    return group.round >= earlier.record.first_round && group.round < earlier.record.end_round &&
           earlier.draw.has_table(group.round, group.table);
  };
  return stage.all_wanted || (wanted_.has_table(group.round, group.table) &&
                              std::none_of(stages_.data(), &stage, has_it));
}

bool Plan::wants(std::int64_t group) const {
  return std::ranges::any_of(stages_, [&](const Stage& stage) {
    return group >= stage.record.first_group && group < stage.wanted_end &&
           (stage.all_wanted || wants(stage, group_in(stage, group)));
  });
}

std::int64_t Plan::wanted_matches(Shard shard) const {
  if (shard.count == 1) {
    return rounds_ * wanted_.tables_per_round() * players_;
  }
  std::int64_t groups = 0;
  for (const Stage& stage : stages_) {
    const std::int64_t first = shard.first_from(stage.record.first_group);
    if (stage.all_wanted) {
      groups += (shard.first_from(stage.wanted_end) - first) / shard.count;
      continue;
    }
    for (std::int64_t id = first; id < stage.wanted_end; id += shard.count) {
      groups += wants(stage, group_in(stage, id)) ? 1 : 0;
    }
  }
  return groups * players_;
}

std::optional<Group> Plan::next(std::int64_t from, Shard shard,
                                const std::function<bool(std::int64_t)>& skip) const {
  for (const Stage& stage : stages_) {
    for (std::int64_t id = shard.first_from(std::max(from, stage.record.first_group));
         id < stage.wanted_end; id += shard.count) {
      if (skip(id)) {
        continue;
      }
      if (Group group = group_in(stage, id); wants(stage, group)) {
        return group;
      }
    }
  }
  return std::nullopt;
}

PlayedMatches::PlayedMatches(std::span<const Database* const> databases) {
  for (const Database* database : databases) {
    cursors_.push_back({database});
  }
}

std::int64_t PlayedMatches::first_from(std::int64_t id) {
  constexpr int stretch = 4096;
  std::int64_t first = id_limit;
  for (Cursor& cursor : cursors_) {
    while (cursor.at < cursor.ids.size() && cursor.ids[cursor.at] < id) {
      ++cursor.at;
    }
    if (cursor.at == cursor.ids.size()) {
      cursor = {cursor.database, cursor.database->match_ids_from(id, stretch)};
      if (cursor.ids.size() < stretch) {
        cursor.ids.push_back(id_limit);
      }
    }
    first = std::min(first, cursor.ids[cursor.at]);
  }
  return first;
}

std::int64_t count_missing(const Plan& plan, Shard shard, PlayedMatches played) {
  std::int64_t missing = plan.wanted_matches(shard);
  std::int64_t group = -1;
  bool wanted = false;
  for (std::int64_t id = played.first_from(0); id < id_limit; id = played.first_from(id + 1)) {
    if (std::exchange(group, id / plan.players()) != id / plan.players()) {
      wanted = shard.has(group) && plan.wants(group);
    }
    missing -= wanted ? 1 : 0;
  }
  return missing;
}

std::optional<std::int64_t> MissingMatches::next() {
  const int players = plan_.players();
  if (rotations_left_ == 0) {
    auto group = plan_.next(group_.id + 1, shard_, [&](std::int64_t id) {
      rotations_left_ = 0;
      for (int rotation = 0; rotation < players; ++rotation) {
        const std::int64_t match = id * players + rotation;
        rotations_left_ |= played_.first_from(match) == match ? 0 : seat_bit(rotation);
      }
      return rotations_left_ == 0;
    });
    if (!group) {
      group_.id = id_limit;
      rotations_left_ = 0;
      return std::nullopt;
    }
    group_ = std::move(*group);
  }
  return group_.id * players + static_cast<std::int64_t>(pop_seat(rotations_left_));
}

}  // namespace snakeladder
