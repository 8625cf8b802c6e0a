#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Changes all of a database but its results, which an Inserter adds. Use it in a transaction.
class Editor {
 public:
  explicit Editor(Database& database) : database_(database), connection_(database.connection()) {}

  // These say what is played.
  void save_settings(const StoredSettings& settings);
  void save_scenarios(std::span<const Scenario> scenarios);
  void save_stages(std::span<const StageRecord> stages);
  // Ignores the call's own id. One that is there already is not added again.
  CallId add_call(const Call& call);
  // The file must hold no match.
  void forget_plan();

  // These say who plays.
  void save_registry(const Registry& registry);
  // Finds the entrant by its bot's name and its version, or adds it, unlisted. Throws
  // std::invalid_argument if it would be one more than most_entrants.
  EntrantId enter(const Entrant& entrant);
  // Call it for a bot's new current entrant, before that is listed.
  void save_previous_version(EntrantId current, const std::string& previous);
  void list_only(std::span<const EntrantId> entrants);

  // Each of these replaces what was there.
  void save_progress(const ProgressRecord& progress);
  void save_curves(std::span<const CurvePoint> points);
  void save_uncounted_matches(const UncountedMatches& uncounted);
  // `reorder` sets the places of a match's seats.
  void change_places(const std::function<void(MatchRecord&)>& reorder);

  // These two fill an empty file. The second copies nothing of a match but its id.
  void copy_catalog_from(const Database& other);
  void copy_match_ids_from(const Database& other);

 private:
  void insert(const Entrant& entrant, std::int64_t first_seen_ms);

  const Database& database_;
  const SqliteConnection& connection_;
};

}  // namespace snakeladder
