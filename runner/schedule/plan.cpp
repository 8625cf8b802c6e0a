#include "runner/schedule/plan.hpp"

#include <algorithm>
#include <set>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

bool has_pairings(const StageRecord& stage) {
  return stage.kind != ladder_kind && stage.kind != sprt_kind;
}

Pairings pairings_of(const StageRecord& stage, int players, std::int64_t seed) {
  return {parse_keyword<Format>(stage.kind, format_names, "kind of stage"), stage.roster, players,
          static_cast<std::uint64_t>(seed)};
}

}  // namespace

bool is_sound(const StageRecord& stage, int players) {
  if (!has_pairings(stage)) {
    return true;
  }
  const std::int64_t rounds = stage.end_round - stage.first_round;
  return find_keyword(stage.kind, format_names) && std::ssize(stage.roster) >= players &&
         std::set(stage.roster.begin(), stage.roster.end()).size() == stage.roster.size() &&
         rounds > 0 &&
         pairings_of(stage, players, 0).tables_per_round() <=
             (id_limit / players - stage.first_group) / rounds;
}

GroupId first_free_group(std::span<const StageRecord> stages, int players,
                         std::optional<MatchId> last_match_id) {
  std::int64_t free = last_match_id ? number(*last_match_id) / players + 1 : 0;
  if (!stages.empty()) {
    const StageRecord& last = stages.back();
    const std::int64_t tables =
        has_pairings(last) ? pairings_of(last, players, 0).tables_per_round() : 0;
    free = std::max(free, last.first_group + (last.end_round - last.first_round) * tables);
  }
  return GroupId{free};
}

Plan::Plan(std::vector<StageRecord> stages, const StageRecord& wanted, int players,
           std::int64_t seed, std::optional<MatchId> last_match_id)
    : records_(std::move(stages)),
      players_(players),
      seed_(seed),
      wanted_(pairings_of(wanted, players, seed)),
      rounds_(wanted.end_round) {
  extend(wanted, last_match_id);
  std::int64_t rounds_before = 0;
  for (const StageRecord& record : records_) {
    if (!has_pairings(record)) {
      continue;
    }
    Stage& stage = stages_.emplace_back(Stage{record, pairings_of(record, players, seed)});
    const std::int64_t rounds = std::min(record.end_round, rounds_) - record.first_round;
    stage.wanted_end =
        record.first_group + std::max<std::int64_t>(rounds, 0) * stage.pairings.tables_per_round();
    stage.all_wanted = record.first_round >= rounds_before && wanted_.covers(stage.pairings);
    stage.shortcut = shortcut_for(stage);
    rounds_before = std::max(rounds_before, record.end_round);
  }
}

void Plan::extend(const StageRecord& wanted, std::optional<MatchId> last_match_id) {
  // A stage starts at a later round only if earlier stages cover those before, so one pass will do.
  std::int64_t covered = 0;
  for (const StageRecord& record : records_) {
    if (has_pairings(record) && record.first_round <= covered &&
        pairings_of(record, players_, seed_).covers(wanted_)) {
      covered = std::max(covered, record.end_round);
    }
  }
  if (covered >= rounds_) {
    return;
  }
  const std::int64_t first_group = number(first_free_group(records_, players_, last_match_id));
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

std::optional<Pairings> Plan::shortcut_for(const Stage& stage) const {
  Entrants in_both;
  std::ranges::copy_if(stage.record.roster, std::back_inserter(in_both),
                       [&](EntrantId entrant) { return wanted_.enrols(entrant); });
  const Pairings of_both(Format::round_robin, std::move(in_both), players_, seed_);
  const Pairings& fewer =
      of_both.tables_per_round() < wanted_.tables_per_round() ? of_both : wanted_;
  const bool pays = fewer.tables_per_round() < stage.pairings.tables_per_round() / 4;
  return pays ? std::optional(fewer) : std::nullopt;
}

PlannedTable Plan::table_in(const Stage& stage, std::int64_t id) {
  const std::int64_t offset = id - stage.record.first_group;
  const std::int64_t tables = stage.pairings.tables_per_round();
  const std::int64_t round = stage.record.first_round + offset / tables;
  return {GroupId{id}, round, stage.pairings.table(round, offset % tables)};
}

bool Plan::wants(const Stage& stage, const PlannedTable& table) const {
  const auto has_it = [&](const Stage& earlier) {
    return table.round >= earlier.record.first_round && table.round < earlier.record.end_round &&
           earlier.pairings.has_table(table.round, table.seats);
  };
  return stage.all_wanted || (wanted_.has_table(table.round, table.seats) &&
                              std::none_of(stages_.data(), &stage, has_it));
}

bool Plan::wants(GroupId group) const {
  const std::int64_t id = number(group);
  return std::ranges::any_of(stages_, [&](const Stage& stage) {
    return id >= stage.record.first_group && id < stage.wanted_end &&
           (stage.all_wanted || wants(stage, table_in(stage, id)));
  });
}

bool Plan::counts_exactly(Shard shard) const {
  constexpr std::int64_t most_looked_at = 4'000'000;
  std::int64_t to_look_at = 0;
  for (const Stage& stage : stages_) {
    to_look_at += stage.all_wanted ? 0 : stage.wanted_end - stage.record.first_group;
  }
  return shard.count == 1 || to_look_at / shard.count <= most_looked_at;
}

std::int64_t Plan::wanted_matches(Shard shard) const {
  if (shard.count == 1 || !counts_exactly(shard)) {
    return rounds_ * wanted_.tables_per_round() / shard.count * players_;
  }
  std::int64_t groups = 0;
  for (const Stage& stage : stages_) {
    const std::int64_t first = shard.first_from(stage.record.first_group);
    if (stage.all_wanted) {
      groups += (shard.first_from(stage.wanted_end) - first) / shard.count;
      continue;
    }
    for (std::int64_t id = first; id < stage.wanted_end; id += shard.count) {
      groups += wants(stage, table_in(stage, id)) ? 1 : 0;
    }
  }
  return groups * players_;
}

// In the cursor's round.
std::optional<PlannedTable> Plan::next_in(const Stage& stage, Cursor& cursor, Shard shard) const {
  const std::int64_t round = cursor.round;
  if (round < stage.record.first_round || round >= stage.record.end_round) {
    return std::nullopt;
  }
  const std::int64_t first_id = stage.record.first_group + (round - stage.record.first_round) *
                                                               stage.pairings.tables_per_round();
  const Pairings& walked = stage.shortcut ? *stage.shortcut : stage.pairings;
  while (cursor.position < walked.tables_per_round()) {
    std::int64_t id = first_id + cursor.position++;
    if (stage.shortcut) {
      const Entrants seats = walked.table(round, id - first_id);
      if (!stage.pairings.has_table(round, seats)) {
        continue;
      }
      id = first_id + stage.pairings.position_of(round, seats);
    }
    if (shard.has(id)) {
      if (PlannedTable table = table_in(stage, id); wants(stage, table)) {
        return table;
      }
    }
  }
  return std::nullopt;
}

std::optional<PlannedTable> Plan::next(Cursor& cursor, Shard shard) const {
  for (; cursor.round < rounds_; cursor = {cursor.round + 1}) {
    for (; cursor.stages_done < stages_.size(); ++cursor.stages_done, cursor.position = 0) {
      if (auto table = next_in(stages_[stages_.size() - 1 - cursor.stages_done], cursor, shard)) {
        return table;
      }
    }
  }
  return std::nullopt;
}

}  // namespace snakeladder
