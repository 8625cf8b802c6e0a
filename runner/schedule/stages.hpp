#pragma once

#include <optional>
#include <span>

#include "runner/schedule/formats.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// These are the kinds of stage other than the formats. They have no pairings, and take ids as they
// go.
constexpr std::string_view ladder_kind = "ladder";
constexpr std::string_view sprt_kind = "sprt";
constexpr std::string_view sweep_kind = "sweep";
constexpr std::string_view tune_kind = "tune";

// A test's stage has this state if its two bots meet opponents, and not each other.
constexpr std::string_view sprt_against_pool = R"({"candidates":2})";

inline bool is_experiment(const StageRecord& stage) {
  return stage.kind == sprt_kind || stage.kind == sweep_kind || stage.kind == tune_kind;
}
bool is_contest(const StageRecord& stage);
bool has_pairings(const StageRecord& stage);

// Gives the state of a stage whose format seats copies.
std::string state_with_max_tables(std::int64_t max_tables);
// Gives a sentence for each size of table at which this stage would play a sample of the tables.
// The stage must have pairings.
std::vector<std::string> notes_on_samples(const StageRecord& stage,
                                          std::span<const Scenario> scenarios);

// What the ids and the seeds of a database's stages depend on.
struct Numbering {
  int stride = 2;  // see first_match_of
  std::int64_t seed = 1;
  std::vector<Scenario> scenarios;  // all, by id
  GroupId first_unused{};           // past all stored groups

  int players_in(ScenarioId scenario) const { return scenarios[index(scenario)].players; }
  int ids_for_group_in(ScenarioId scenario) const {
    return ids_for_group(players_in(scenario), stride);
  }
  // The stage must have pairings.
  Pairings pairings_of(const StageRecord& stage) const;
  // Says whether the ids of a stage with pairings stay below the limit.
  bool has_room_for(const StageRecord& stage) const;

  // Gives the first group id that neither a stage nor a stored match has.
  GroupId first_free_group(std::span<const StageRecord> stages) const;
  // Says whether a stored stage is one that this release could have written.
  bool is_sound(const StageRecord& stage) const;
};

}  // namespace snakeladder
