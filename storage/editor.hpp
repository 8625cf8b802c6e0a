#pragma once

#include "storage/catalog.hpp"

namespace snakeladder {

// Makes every change to a database except adding matches, which an Inserter does. Use it in a
// transaction.
class Editor {
 public:
  explicit Editor(Database& database) : database_(database), connection_(database.connection()) {}

  // These say what is played.
  void save_settings(const StoredSettings& settings);
  void save_scenarios(std::span<const Scenario> scenarios);
  void save_stages(std::span<const StageRecord> stages);
  void save_plan_lists(const PlanLists& lists);
  void save_current_scenarios(std::span<const ScenarioId> scenarios);
  // Gives the call's id in this file, and adds the call only if no equal one is there.
  CallId add_call(const Call& call);
  // Removes the settings, the stages and the bots from a file that holds no match.
  void forget_plan();

  // These say who plays.
  void save_registry(const Registry& registry);
  // Finds the entrant by its bot's name and its version, or adds it, unlisted. Throws
  // std::invalid_argument if it would be one more than most_entrants.
  EntrantId enter(const Entrant& entrant);
  // Call it for a bot's new current entrant, before that is listed.
  void save_previous_version(EntrantId current, const std::string& previous);
  void list_only(std::span<const EntrantId> entrants);
  // The keys are bots' names. All other bots have no failure from now on.
  void save_failures(const std::map<std::string, BuildFailure>& failures);
  void save_benched(EntrantId entrant, bool is_benched);
  void add_events(std::span<const BotEvent> events);

  // Each of these replaces what was there.
  void save_progress(const ProgressRecord& progress);
  void save_curves(std::span<const CurvePoint> points);
  void save_uncounted_matches(const UncountedMatches& uncounted);
  // `reorder` sets the places of a match's seats.
  void change_places(const std::function<void(MatchRecord&)>& reorder);

  // The ferret's steps are given by scenario and then by y * width + x.
  void add_ferret_steps(std::span<const std::vector<std::int64_t>> steps);
  // Removes the matches, and takes the ferret's steps in them off the sums. Afterwards every match
  // counts, until the counting is stored again.
  void remove_matches(std::span<const MatchId> ids,
                      std::span<const std::vector<std::int64_t>> ferret_steps);

  // These three fill an empty file. The last copies nothing of a match but its id.
  void save_catalog(const Catalog& catalog);
  void copy_catalog_from(const Database& other) { save_catalog(Catalog(other)); }
  void copy_match_ids_from(const Database& other);

 private:
  void insert(const Entrant& entrant, std::int64_t first_seen_ms);
  void run_for_each_cell(std::string_view sql, std::span<const std::vector<std::int64_t>> steps);
  void save_list(std::string_view table, const auto& ids);

  const Database& database_;
  const SqliteConnection& connection_;
};

}  // namespace snakeladder
