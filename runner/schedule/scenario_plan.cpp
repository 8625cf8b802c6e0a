#include "runner/schedule/scenario_plan.hpp"

#include <algorithm>

namespace snakeladder {

ScenarioPlan::ScenarioPlan(std::span<const StageRecord> stages, const StageRecord& wanted,
                           const Numbering& numbering)
    : players_(numbering.players_in(wanted.scenario)),
      ids_for_group_(numbering.ids_for_group_in(wanted.scenario)),
      seed_(numbering.seed),
      wanted_(numbering.pairings_of(wanted)),
      rounds_(wanted.end_round) {
  std::int64_t rounds_before = 0;
  for (const StageRecord& record : stages) {
    if (!has_pairings(record) || record.scenario != wanted.scenario) {
      continue;
    }
    Stage& stage = stages_.emplace_back(Stage{record, numbering.pairings_of(record)});
    const std::int64_t rounds = std::min(record.end_round, rounds_) - record.first_round;
    stage.wanted_end =
        record.first_group + std::max<std::int64_t>(rounds, 0) * stage.pairings.tables_per_round();
    stage.all_wanted = record.first_round >= rounds_before && wanted_.covers(stage.pairings);
    stage.shortcut = shortcut_for(stage);
    rounds_before = std::max(rounds_before, record.end_round);
  }
}

std::optional<Pairings> ScenarioPlan::shortcut_for(const Stage& stage) const {
  Entrants in_both;
  std::ranges::copy_if(stage.record.roster, std::back_inserter(in_both),
                       [&](EntrantId entrant) { return wanted_.enrols(entrant); });
  const Pairings of_both(stage.pairings.kind() == Pairings::Kind::with_copies
                             ? Pairings::Kind::with_copies
                             : Pairings::Kind::every_set,
                         std::move(in_both), players_, seed_);
  const Pairings& fewer =
      of_both.tables_per_round() < wanted_.tables_per_round() ? of_both : wanted_;
  const bool pays = fewer.tables_per_round() < stage.pairings.tables_per_round() / 4;
  return pays ? std::optional(fewer) : std::nullopt;
}

PlannedTable ScenarioPlan::table_in(const Stage& stage, std::int64_t number) const {
  const std::int64_t offset = number - stage.record.first_group;
  const std::int64_t tables = stage.pairings.tables_per_round();
  const std::int64_t round = stage.record.first_round + offset / tables;
  return {GroupId{stage.record.first_group + offset * ids_for_group_},
          round,
          stage.pairings.table(round, offset % tables),
          stage.record.scenario,
          number,
          stage.pairings.kind() == Pairings::Kind::with_copies};
}

bool ScenarioPlan::wants(const Stage& stage, const PlannedTable& table) const {
  const auto has_it = [&](const Stage& earlier) {
    return table.round >= earlier.record.first_round && table.round < earlier.record.end_round &&
           earlier.pairings.has_table(table.round, table.seats);
  };
  return stage.all_wanted || (wanted_.has_table(table.round, table.seats) &&
                              std::none_of(stages_.data(), &stage, has_it));
}

bool ScenarioPlan::wants(GroupId group, Shard shard) const {
  return std::ranges::any_of(stages_, [&](const Stage& stage) {
    const std::int64_t offset = number(group) - stage.record.first_group;
    const std::int64_t table = stage.record.first_group + offset / ids_for_group_;
    return offset >= 0 && table < stage.wanted_end && shard.has(table) &&
           (stage.all_wanted || wants(stage, table_in(stage, table)));
  });
}

bool ScenarioPlan::counts_exactly(Shard shard) const {
  constexpr std::int64_t most_looked_at = 4'000'000;
  std::int64_t to_look_at = 0;
  for (const Stage& stage : stages_) {
    to_look_at += stage.all_wanted ? 0 : stage.wanted_end - stage.record.first_group;
  }
  return shard.count == 1 || to_look_at / shard.count <= most_looked_at;
}

std::int64_t ScenarioPlan::wanted_matches(Shard shard) const {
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
    for (std::int64_t number = first; number < stage.wanted_end; number += shard.count) {
      groups += wants(stage, table_in(stage, number)) ? 1 : 0;
    }
  }
  return groups * players_;
}

// Gives the stage's next wanted table within the cursor's round.
std::optional<PlannedTable> ScenarioPlan::next_in(const Stage& stage, Cursor& cursor,
                                                  Shard shard) const {
  const std::int64_t round = cursor.round;
  if (round < stage.record.first_round || round >= stage.record.end_round) {
    return std::nullopt;
  }
  const std::int64_t first = stage.record.first_group +
                             (round - stage.record.first_round) * stage.pairings.tables_per_round();
  const Pairings& walked = stage.shortcut ? *stage.shortcut : stage.pairings;
  while (cursor.position < walked.tables_per_round()) {
    std::int64_t number = first + cursor.position++;
    if (stage.shortcut) {
      const Entrants seats = walked.table(round, number - first);
      if (!stage.pairings.has_table(round, seats)) {
        continue;
      }
      number = first + stage.pairings.position_of(round, seats);
    }
    if (shard.has(number)) {
      if (PlannedTable table = table_in(stage, number); wants(stage, table)) {
        return table;
      }
    }
  }
  return std::nullopt;
}

std::optional<PlannedTable> ScenarioPlan::next(Cursor& cursor, Shard shard) const {
  while (cursor.round < rounds_) {
    while (cursor.stages_done < stages_.size()) {
      auto table = next_in(stages_[stages_.size() - 1 - cursor.stages_done], cursor, shard);
      if (table) {
        return table;
      }
      cursor = {cursor.round, cursor.stages_done + 1};
    }
    cursor = {cursor.round + 1};
  }
  return std::nullopt;
}

}  // namespace snakeladder
