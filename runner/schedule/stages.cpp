#include "runner/schedule/stages.hpp"

#include <set>

namespace snakeladder {

bool is_contest(const StageRecord& stage) {
  const Format* format = find_format(stage.kind);
  return format != nullptr && format->is_contest();
}

bool has_pairings(const StageRecord& stage) {
  const Format* format = find_format(stage.kind);
  return format != nullptr && !format->is_contest();
}

Pairings Numbering::pairings_of(const StageRecord& stage) const {
  return {find_format(stage.kind)->pairings, stage.roster, players_in(stage.scenario),
          static_cast<std::uint64_t>(seed)};
}

bool Numbering::has_room_for(const StageRecord& stage) const {
  return pairings_of(stage).tables_per_round() <= (id_limit / stride - stage.first_group) /
                                                      ids_for_group_in(stage.scenario) /
                                                      (stage.end_round - stage.first_round);
}

GroupId Numbering::first_free_group(std::span<const StageRecord> stages) const {
  if (stages.empty()) {
    return first_unused;
  }
  const StageRecord& last = stages.back();
  if (is_contest(last)) {
    return std::max(first_unused, GroupId{last.first_group + last.group_ids});
  }
  const std::int64_t ids_in_round =
      has_pairings(last) ? pairings_of(last).tables_per_round() * ids_for_group_in(last.scenario)
                         : 0;
  return std::max(first_unused,
                  GroupId{last.first_group + (last.end_round - last.first_round) * ids_in_round});
}

bool Numbering::is_sound(const StageRecord& stage) const {
  if (!has_pairings(stage)) {
    constexpr std::array other_kinds{ladder_kind, sprt_kind, sweep_kind, tune_kind};
    return is_contest(stage) || std::ranges::count(other_kinds, stage.kind) != 0;
  }
  return index(stage.scenario) < scenarios.size() &&
         std::ssize(stage.roster) >= players_in(stage.scenario) &&
         std::set(stage.roster.begin(), stage.roster.end()).size() == stage.roster.size() &&
         stage.end_round > stage.first_round && has_room_for(stage);
}

}  // namespace snakeladder
