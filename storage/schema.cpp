#include "storage/schema.hpp"

#include <fmt/core.h>

#include <array>

namespace snakeladder {
namespace {

// Step N turns format N into N + 1. A step that has been released never changes.
constexpr std::array<const char*, format_version> steps{R"(
CREATE TABLE settings(key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

CREATE TABLE entrants(
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  version TEXT NOT NULL,
  listed INTEGER NOT NULL DEFAULT 0,
  UNIQUE(name, version));

CREATE TABLE stages(
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  first_group INTEGER NOT NULL,
  first_round INTEGER NOT NULL,
  end_round INTEGER NOT NULL);

CREATE TABLE rosters(
  stage INTEGER NOT NULL REFERENCES stages,
  position INTEGER NOT NULL,
  entrant INTEGER NOT NULL REFERENCES entrants,
  PRIMARY KEY(stage, position)) WITHOUT ROWID;

CREATE TABLE matches(
  id INTEGER PRIMARY KEY,
  group_id INTEGER NOT NULL,
  round INTEGER NOT NULL,
  seed INTEGER NOT NULL,
  ticks INTEGER NOT NULL);

CREATE TABLE replays(match_id INTEGER PRIMARY KEY REFERENCES matches, moves BLOB NOT NULL);

CREATE TABLE deaths(id INTEGER PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO deaths VALUES (1, 'self'), (2, 'collision'), (3, 'head-on'), (4, 'exit'),
  (5, 'crash'), (6, 'timeout'), (7, 'memory'), (8, 'output');

CREATE TABLE seats(
  match_id INTEGER NOT NULL REFERENCES matches,
  seat INTEGER NOT NULL,
  entrant INTEGER NOT NULL REFERENCES entrants,
  place INTEGER NOT NULL,
  length INTEGER NOT NULL,
  peak_length INTEGER NOT NULL,
  apples INTEGER NOT NULL,
  kills INTEGER NOT NULL,
  ferret_visits INTEGER NOT NULL,
  sprints INTEGER NOT NULL,
  crossings INTEGER NOT NULL,
  death INTEGER NOT NULL,
  died_at INTEGER NOT NULL,
  cpu_us INTEGER NOT NULL,
  PRIMARY KEY(match_id, seat)) WITHOUT ROWID;

CREATE TABLE ferret_counts(
  y INTEGER NOT NULL,
  x INTEGER NOT NULL,
  visits INTEGER NOT NULL,
  PRIMARY KEY(y, x)) WITHOUT ROWID;

CREATE TABLE forfeit_notes(
  entrant INTEGER NOT NULL REFERENCES entrants,
  death INTEGER NOT NULL REFERENCES deaths,
  match_id INTEGER NOT NULL REFERENCES matches,
  how TEXT NOT NULL,
  errors TEXT NOT NULL,
  PRIMARY KEY(entrant, death)) WITHOUT ROWID;

CREATE TABLE rating_history(
  matches INTEGER NOT NULL,
  entrant INTEGER NOT NULL REFERENCES entrants,
  unix_time INTEGER NOT NULL,
  elo REAL NOT NULL,
  PRIMARY KEY(matches, entrant)) WITHOUT ROWID;

CREATE VIEW results AS
SELECT s.match_id, m.group_id, m.round, m.seed, s.seat, e.name AS bot, e.version, s.place,
       s.length, s.peak_length, s.apples, s.kills, s.ferret_visits, s.sprints, s.crossings,
       d.name AS death, nullif(s.died_at, 0) AS died_at, m.ticks, s.cpu_us / 1000.0 AS cpu_ms
FROM seats s CROSS JOIN matches m ON m.id = s.match_id
CROSS JOIN entrants e ON e.id = s.entrant
LEFT JOIN deaths d ON d.id = s.death;

CREATE VIEW ferret_cells AS SELECT x, y, visits FROM ferret_counts;

CREATE VIEW ratings AS
SELECT h.matches, datetime(h.unix_time, 'unixepoch') AS time, e.name AS bot, e.version, h.elo
FROM rating_history h JOIN entrants e ON e.id = h.entrant;
)"};

}  // namespace

void migrate(const SqliteConnection& connection) {
  if (connection.integer("PRAGMA user_version") == format_version) {
    return;
  }
  connection.transaction([&] {
    for (auto from = connection.integer("PRAGMA user_version"); from < format_version; ++from) {
      connection.execute(steps.at(from));
    }
    connection.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                   application_id, format_version)
                           .c_str());
  });
}

}  // namespace snakeladder
