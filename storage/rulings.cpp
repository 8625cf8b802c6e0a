#include <fmt/format.h>

#include <stdexcept>

#include "storage/database.hpp"

namespace snakeladder {
namespace {

// Entrants are numbered without gaps, so the emptied one stays.
void move_results(const SqliteConnection& connection, EntrantId from, EntrantId to) {
  for (const char* sql :
       {"UPDATE seats SET entrant = ?2 WHERE entrant = ?1",
        "UPDATE OR REPLACE rating_history SET entrant = ?2 WHERE entrant = ?1",
        "INSERT OR IGNORE INTO metric_names(entrant, name) "
        "SELECT ?2, name FROM metric_names WHERE entrant = ?1",
        "UPDATE seat_metrics SET name = kept.id FROM metric_names old, metric_names kept "
        "WHERE old.id = seat_metrics.name AND old.entrant = ?1 AND kept.entrant = ?2 "
        "AND kept.name = old.name"}) {
    connection.prepare(sql).run(from, to);
  }
}

}  // namespace

void Database::disqualify(const std::string& name, const std::string& reason) const {
  connection_.prepare("UPDATE entrants SET disqualified = nullif(?, '') WHERE name = ?")
      .run(reason, name);
}

void Database::rename_bot(const std::string& name, const std::string& now) const {
  Statement twins = connection_.prepare(
      "SELECT old.id, new.id FROM entrants old JOIN entrants new USING (version) "
      "WHERE old.name = ? AND new.name = ? AND EXISTS (SELECT * FROM seats WHERE entrant = "
      "old.id)");
  std::vector<std::pair<EntrantId, EntrantId>> moves;
  for (twins.bind(name, now); twins.step();) {
    moves.emplace_back(twins.id<EntrantId>(0), twins.id<EntrantId>(1));
  }
  Statement set_name = connection_.prepare(
      "UPDATE entrants SET name = ?2, variant_of = nullif(coalesce(variant_of, ?3), ?2) "
      "WHERE id = ?1");
  for (const auto& [from, to] : moves) {
    if (connection_.integer("SELECT 1 FROM seats one JOIN seats other USING (match_id) "
                            "WHERE one.entrant = ? AND other.entrant = ? LIMIT 1",
                            from, to) != 0) {
      throw std::invalid_argument(fmt::format("{} cannot be what was {}: in {} the two have met",
                                              now, name, path_.string()));
    }
    // The one that a plan names must stay, or its matches would be played again.
    if (connection_.integer("SELECT 1 FROM rosters WHERE entrant = ? LIMIT 1", to) != 0) {
      move_results(connection_, from, to);
    } else {
      move_results(connection_, to, from);
      // They swap names, by way of one that nobody has.
      set_name.run(to, std::string(), name);
      set_name.run(from, now, name);
      set_name.run(to, name, name);
    }
  }
  connection_
      .prepare(
          "UPDATE OR IGNORE entrants SET name = ?2, variant_of = nullif(coalesce(variant_of, ?1), "
          "?2) WHERE name = ?1")
      .run(name, now);
  connection_.prepare("UPDATE other_names SET bot = ?2 WHERE bot = ?1").run(name, now);
  add_former_name(name, now);
}

void Database::add_former_name(const std::string& former, const std::string& name) const {
  connection_.prepare("INSERT OR REPLACE INTO other_names VALUES (?, 1, ?)").run(former, name);
}

void Database::add_upload_name(const std::string& upload, const std::string& name) const {
  connection_.prepare("INSERT OR REPLACE INTO other_names VALUES (?, 0, ?)").run(upload, name);
}

}  // namespace snakeladder
