#include "runner/schedule/stages.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// Gives nothing unless the state is one that state_with_max_tables gives.
std::optional<std::int64_t> max_tables_in(std::string_view state) {
  const nlohmann::json parsed = nlohmann::json::parse(state, nullptr, false);
  if (!parsed.contains("max_tables") || !parsed["max_tables"].is_number_integer()) {
    return std::nullopt;
  }
  const std::int64_t tables = parsed["max_tables"];
  return tables >= 1 && tables <= largest_max_tables ? std::optional(tables) : std::nullopt;
}

Pairings pairings_at_tables_of(int players, const StageRecord& stage, std::int64_t seed) {
  return {find_format(stage.kind)->pairings, stage.roster, players,
          static_cast<std::uint64_t>(seed),
          max_tables_in(stage.state).value_or(Pairings::uncountable)};
}

}  // namespace

bool is_contest(const StageRecord& stage) {
  const Format* format = find_format(stage.kind);
  return format != nullptr && format->is_contest();
}

bool has_pairings(const StageRecord& stage) {
  const Format* format = find_format(stage.kind);
  return format != nullptr && !format->is_contest();
}

std::string state_with_max_tables(std::int64_t max_tables) {
  return nlohmann::json{{"max_tables", max_tables}}.dump();
}

std::vector<std::string> notes_on_samples(const StageRecord& stage,
                                          std::span<const Scenario> scenarios) {
  std::set<int> sizes;
  for (const Scenario& scenario : scenarios) {
    sizes.insert(scenario.players);
  }
  std::vector<std::string> notes;
  for (const int players : sizes) {
    const Pairings pairings = pairings_at_tables_of(players, stage, 0);
    if (pairings.is_sample()) {
      notes.push_back(fmt::format(
          "the bots can form {} tables of {}, so each round plays a sample of {} (max_tables), "
          "which {} the {} of one invader among copies of a resident",
          with_commas(pairings.possible_tables()), players,
          with_commas(pairings.tables_per_round()),
          pairings.keeps_invasion_tables() ? "includes" : "is too small to include",
          counted(pairings.invasion_tables(), "table")));
    }
  }
  return notes;
}

Pairings Numbering::pairings_of(const StageRecord& stage) const {
  return pairings_at_tables_of(players_in(stage.scenario), stage, seed);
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
  if (index(stage.scenario) >= scenarios.size()) {
    return false;
  }
  const bool has_tables = find_format(stage.kind)->seats_copies()
                              ? !stage.roster.empty() && max_tables_in(stage.state).has_value() &&
                                    pairings_of(stage).possible_tables() < Pairings::uncountable
                              : std::ssize(stage.roster) >= players_in(stage.scenario);
  return has_tables &&
         std::set(stage.roster.begin(), stage.roster.end()).size() == stage.roster.size() &&
         stage.end_round > stage.first_round && has_room_for(stage);
}

}  // namespace snakeladder
