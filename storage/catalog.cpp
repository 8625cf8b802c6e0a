#include "storage/database.hpp"

namespace snakeladder {

Settings Database::settings() const {
  Settings settings;
  for (Statement query = connection_.prepare("SELECT key, value FROM settings"); query.step();) {
    settings[query.text(0)] = query.text(1);
  }
  return settings;
}

void Database::save_settings(const Settings& settings) const {
  Statement save = connection_.prepare("INSERT OR REPLACE INTO settings VALUES (?, ?)");
  for (const auto& [key, value] : settings) {
    save.run(key, value);
  }
}

std::vector<Entrant> Database::entrants() const {
  std::vector<Entrant> entrants;
  Statement query =
      connection_.prepare("SELECT id, name, version, listed FROM entrants ORDER BY id");
  while (query.step()) {
    if (query.integer(0) != std::ssize(entrants)) {
      throw std::invalid_argument(path_.string() + ": rows are missing from the table entrants");
    }
    entrants.push_back({query.integer(0), query.text(1), query.text(2), query.integer(3) != 0});
  }
  return entrants;
}

std::int64_t Database::enter(const std::string& name, const std::string& version) const {
  connection_
      .prepare(
          "INSERT OR IGNORE INTO entrants(id, name, version) "
          "SELECT coalesce(max(id) + 1, 0), ?, ? FROM entrants")
      .run(name, version);
  return connection_.integer("SELECT id FROM entrants WHERE name = ? AND version = ?", name,
                             version);
}

void Database::list_only(std::span<const std::int64_t> entrants) const {
  connection_.execute("UPDATE entrants SET listed = 0");
  Statement list = connection_.prepare("UPDATE entrants SET listed = 1 WHERE id = ?");
  for (const std::int64_t entrant : entrants) {
    list.run(entrant);
  }
}

std::vector<StageRecord> Database::stages() const {
  std::vector<StageRecord> stages;
  Statement query = connection_.prepare(
      "SELECT kind, first_group, first_round, end_round, id FROM stages ORDER BY id");
  Statement roster =
      connection_.prepare("SELECT entrant FROM rosters WHERE stage = ? ORDER BY position");
  while (query.step()) {
    stages.push_back({query.text(0), query.integer(1), query.integer(2), query.integer(3)});
    for (roster.bind(query.integer(4)); roster.step();) {
      stages.back().roster.push_back(roster.integer(0));
    }
  }
  return stages;
}

// The list only grows, so rosters that are there already stay as they are.
void Database::save_stages(std::span<const StageRecord> stages) const {
  const std::int64_t known = connection_.integer("SELECT count(*) FROM stages");
  Statement save = connection_.prepare("INSERT OR REPLACE INTO stages VALUES (?, ?, ?, ?, ?)");
  Statement seat = connection_.prepare("INSERT INTO rosters VALUES (?, ?, ?)");
  for (std::int64_t id = 0; id < std::ssize(stages); ++id) {
    const StageRecord& stage = stages[id];
    save.run(id, stage.kind, stage.first_group, stage.first_round, stage.end_round);
    for (std::int64_t at = 0; id >= known && at < std::ssize(stage.roster); ++at) {
      seat.run(id, at, stage.roster[at]);
    }
  }
}

void Database::copy_catalog_from(const Database& other) const {
  save_settings(other.settings());
  std::vector<std::int64_t> listed;
  for (const Entrant& entrant : other.entrants()) {
    if (const std::int64_t id = enter(entrant.name, entrant.version); entrant.listed) {
      listed.push_back(id);
    }
  }
  list_only(listed);
  save_stages(other.stages());
}

void Database::copy_match_ids_from(const Database& other) const {
  Statement insert = connection_.prepare("INSERT INTO matches VALUES (?, 0, 0, 0, 0)");
  for (Statement ids = other.connection_.prepare("SELECT id FROM matches ORDER BY id");
       ids.step();) {
    insert.run(ids.integer(0));
  }
}

void Database::forget_plan() const {
  connection_.execute(
      "DELETE FROM settings; DELETE FROM rosters; DELETE FROM stages; DELETE FROM rating_history; "
      "DELETE FROM entrants");
}

}  // namespace snakeladder
