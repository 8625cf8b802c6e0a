#include "runner/schedule/plan.hpp"

#include <algorithm>

#include "runner/base/strings.hpp"

namespace snakeladder {

Plan::Plan(std::vector<StageRecord> stages, StageRecord wanted,
           std::span<const ScenarioId> scenarios, Numbering numbering)
    : records_(std::move(stages)), numbering_(std::move(numbering)) {
  for (const ScenarioId scenario : scenarios) {
    wanted.scenario = scenario;
    extend(wanted);
    plans_.emplace_back(records_, wanted, numbering_);
  }
}

void Plan::extend(const StageRecord& wanted) {
  // A stage starts at a later round only if earlier stages cover those before, so one pass will do.
  const Pairings pairings = numbering_.pairings_of(wanted);
  std::int64_t covered = 0;
  for (const StageRecord& record : records_) {
    if (has_pairings(record) && record.scenario == wanted.scenario &&
        record.first_round <= covered && numbering_.pairings_of(record).covers(pairings)) {
      covered = std::max(covered, record.end_round);
    }
  }
  if (covered >= wanted.end_round) {
    return;
  }
  StageRecord added = wanted;
  added.first_group = number(numbering_.first_free_group(records_));
  added.first_round = covered;
  if (!numbering_.has_room_for(added)) {
    refuse("the plan would have over 2^53 matches; use fewer rounds, or format = \"random\"");
  }
  // Lengthening the last stage gives the ids that a fresh run of all the rounds would have.
  StageRecord* last = records_.empty() ? nullptr : &records_.back();
  if (last != nullptr && last->kind == wanted.kind && last->scenario == wanted.scenario &&
      last->roster == wanted.roster && last->state == wanted.state && last->end_round == covered) {
    last->end_round = wanted.end_round;
  } else {
    records_.push_back(std::move(added));
  }
}

bool Plan::counts_exactly(Shard shard) const {
  return std::ranges::all_of(plans_,
                             [&](const ScenarioPlan& plan) { return plan.counts_exactly(shard); });
}

std::int64_t Plan::wanted_matches(Shard shard) const {
  std::int64_t matches = 0;
  for (const ScenarioPlan& plan : plans_) {
    matches += plan.wanted_matches(shard);
  }
  return matches;
}

bool Plan::wants(GroupId group, Shard shard) const {
  return std::ranges::any_of(plans_,
                             [&](const ScenarioPlan& plan) { return plan.wants(group, shard); });
}

std::optional<PlannedTable> Plan::next(Cursor& cursor, Shard shard) const {
  const auto line_up = [&](const ScenarioPlan* plan, ScenarioPlan::Cursor at) {
    std::optional<PlannedTable> table = plan->next(at, shard);
    if (table) {
      const auto place =
          std::ranges::upper_bound(cursor.in_turn, table->round, {},
                                   [](const Cursor::InTurn& one) { return one.next.round; });
      cursor.in_turn.insert(place, {plan, at, std::move(*table)});
    }
  };
  if (!cursor.started) {
    cursor.started = true;
    std::ranges::for_each(plans_, [&](const ScenarioPlan& plan) { line_up(&plan, {}); });
  }
  if (cursor.in_turn.empty()) {
    return std::nullopt;
  }
  Cursor::InTurn first = std::move(cursor.in_turn.front());
  cursor.in_turn.pop_front();
  line_up(first.plan, first.cursor);
  return std::move(first.next);
}

}  // namespace snakeladder
