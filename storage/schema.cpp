#include "storage/schema.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <array>
#include <span>

#include "storage/seat_ends.hpp"

namespace snakeladder {
namespace {

// Step N turns format N into N + 1. A step that has been released never changes.
constexpr std::array<const char*, format_version> migration_steps{R"(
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
)",
                                                                  R"(
CREATE TABLE scenarios(
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  players INTEGER NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  apples INTEGER NOT NULL,
  start_length INTEGER NOT NULL,
  max_ticks INTEGER NOT NULL,
  play_out INTEGER NOT NULL);
INSERT INTO scenarios SELECT * FROM scenarios_of_format_1;

CREATE TABLE calls(
  id INTEGER PRIMARY KEY,
  started_ms INTEGER NOT NULL,
  command TEXT NOT NULL,
  release TEXT NOT NULL,
  host TEXT NOT NULL,
  sandbox TEXT NOT NULL);
INSERT INTO calls SELECT * FROM calls_of_format_1;

-- An entrant is a build with parameters. Without any, its version is that of the build.
CREATE TABLE builds(version TEXT PRIMARY KEY, first_seen_ms INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO builds SELECT DISTINCT version, 0 FROM entrants WHERE version != '';
ALTER TABLE entrants ADD COLUMN listed_order INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN build TEXT REFERENCES builds;
ALTER TABLE entrants ADD COLUMN params TEXT NOT NULL DEFAULT '{}';
ALTER TABLE entrants ADD COLUMN variant_of TEXT;
ALTER TABLE entrants ADD COLUMN disqualified TEXT;
UPDATE entrants SET listed_order = id, build = nullif(version, '');
-- A name that the bot had before, or else that of its upload.
CREATE TABLE other_names(name TEXT, is_former INTEGER, bot TEXT NOT NULL,
                         PRIMARY KEY(name, is_former)) WITHOUT ROWID;

-- The state is JSON: what a scheduler cannot work out again from its results.
ALTER TABLE stages ADD COLUMN scenario INTEGER NOT NULL DEFAULT 0;
ALTER TABLE stages ADD COLUMN state TEXT;

ALTER TABLE matches ADD COLUMN scenario INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN ended_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN call INTEGER NOT NULL DEFAULT 0;

CREATE TABLE ferret_steps(
  scenario INTEGER NOT NULL REFERENCES scenarios,
  y INTEGER NOT NULL,
  x INTEGER NOT NULL,
  visits INTEGER NOT NULL,
  PRIMARY KEY(scenario, y, x)) WITHOUT ROWID;
INSERT INTO ferret_steps SELECT * FROM ferret_steps_of_format_1;

-- Equal texts are stored once.
CREATE TABLE texts(id INTEGER PRIMARY KEY, hash INTEGER NOT NULL, text TEXT NOT NULL);
CREATE INDEX texts_by_hash ON texts(hash);
INSERT INTO texts SELECT * FROM texts_of_format_1;

CREATE TABLE forfeit_evidence(
  match_id INTEGER NOT NULL REFERENCES matches,
  seat INTEGER NOT NULL,
  reason INTEGER NOT NULL,
  figure INTEGER NOT NULL,
  figure_limit INTEGER NOT NULL,
  worked_us INTEGER NOT NULL,
  slept_us INTEGER NOT NULL,
  detail INTEGER NOT NULL REFERENCES texts,
  errors INTEGER NOT NULL REFERENCES texts,
  PRIMARY KEY(match_id, seat)) WITHOUT ROWID;
INSERT INTO forfeit_evidence SELECT * FROM forfeit_evidence_of_format_1;

-- Parameters that hold for one match only, so that a search need not enter each point it tries.
CREATE TABLE trial_params(
  match_id INTEGER NOT NULL REFERENCES matches,
  seat INTEGER NOT NULL,
  params TEXT NOT NULL,
  PRIMARY KEY(match_id, seat)) WITHOUT ROWID;

CREATE TABLE metric_names(
  id INTEGER PRIMARY KEY,
  entrant INTEGER NOT NULL REFERENCES entrants,
  name TEXT NOT NULL,
  UNIQUE(entrant, name));

CREATE TABLE seat_metrics(
  match_id INTEGER NOT NULL REFERENCES matches,
  seat INTEGER NOT NULL,
  name INTEGER NOT NULL REFERENCES metric_names,
  count INTEGER NOT NULL,
  mean REAL NOT NULL,
  min REAL NOT NULL,
  max REAL NOT NULL,
  last REAL NOT NULL,
  PRIMARY KEY(match_id, seat, name)) WITHOUT ROWID;

-- A log's text is a blob, whose first byte says how the rest is packed.
CREATE TABLE logs(
  match_id INTEGER NOT NULL REFERENCES matches,
  seat INTEGER NOT NULL,
  log INTEGER NOT NULL REFERENCES texts,
  PRIMARY KEY(match_id, seat)) WITHOUT ROWID;

-- What the last call that played said of itself, for `status`: at most one row.
CREATE TABLE progress(
  command TEXT NOT NULL,
  updated_ms INTEGER NOT NULL,
  rate REAL NOT NULL,
  done REAL NOT NULL,
  seconds_left REAL NOT NULL,
  summary TEXT NOT NULL,
  benched TEXT NOT NULL,
  is_over INTEGER NOT NULL);

-- The course of a sweep, a tuning run or a test, as its scheduler last drew it.
CREATE TABLE curves(
  chart TEXT NOT NULL,
  series TEXT NOT NULL,
  x REAL NOT NULL,
  y REAL NOT NULL,
  error REAL NOT NULL,
  label TEXT NOT NULL);

DROP VIEW results;
DROP VIEW ferret_cells;
DROP TABLE ferret_counts;
DROP TABLE forfeit_notes;

CREATE VIEW results AS
SELECT s.match_id, m.group_id, m.round, m.seed, s.seat, e.name AS bot, e.version, s.place,
       s.length, s.peak_length, s.apples, s.kills, s.ferret_visits, s.sprints, s.crossings,
       d.name AS death, nullif(s.died_at, 0) AS died_at, m.ticks, s.cpu_us / 1000.0 AS cpu_ms,
       c.name AS scenario, c.players, c.width, c.height,
       coalesce(t.params, e.params) AS params,
       datetime(nullif(m.ended_ms, 0) / 1000, 'unixepoch') AS time
FROM seats s CROSS JOIN matches m ON m.id = s.match_id
CROSS JOIN entrants e ON e.id = s.entrant
LEFT JOIN scenarios c ON c.id = m.scenario
LEFT JOIN trial_params t ON t.match_id = s.match_id AND t.seat = s.seat
LEFT JOIN deaths d ON d.id = s.death;

CREATE VIEW ferret_cells AS
SELECT f.x, f.y, f.visits, c.name AS scenario
FROM ferret_steps f JOIN scenarios c ON c.id = f.scenario;

CREATE VIEW metrics AS
SELECT f.match_id, f.seat, e.name AS bot, e.version, n.name, f.count, f.mean, f.min, f.max, f.last
FROM seat_metrics f CROSS JOIN metric_names n ON n.id = f.name
CROSS JOIN entrants e ON e.id = n.entrant;

-- Format 1 kept the evidence of only the last forfeit of each bot and cause.
CREATE VIEW forfeits AS
SELECT s.match_id, s.seat, e.name AS bot, e.version, d.name AS cause, s.died_at AS tick,
       how.text AS detail, iif(f.reason, (f.worked_us + f.slept_us) / 1000.0, NULL) AS charged_ms,
       errors.text AS stderr, iif(f.reason, f.worked_us / 1000.0, NULL) AS processor_ms,
       iif(f.reason, f.slept_us / 1000.0, NULL) AS sleep_ms,
       iif(f.reason AND d.name = 'timeout', f.figure_limit / 1000.0, NULL) AS limit_ms,
       datetime(nullif(m.ended_ms, 0) / 1000, 'unixepoch') AS time
FROM seats s CROSS JOIN deaths d ON d.id = s.death
CROSS JOIN matches m ON m.id = s.match_id
CROSS JOIN entrants e ON e.id = s.entrant
LEFT JOIN forfeit_evidence f ON f.match_id = s.match_id AND f.seat = s.seat
LEFT JOIN texts how ON how.id = f.detail
LEFT JOIN texts errors ON errors.id = f.errors
WHERE s.death >= 4;

-- A group's figures are kept with each of its matches, which spares the writer a row.
CREATE VIEW groups AS
SELECT group_id, (SELECT max(id) FROM stages WHERE first_group <= group_id) AS stage,
       (SELECT name FROM scenarios WHERE id = scenario) AS scenario, round, seed, count(*) AS matches
FROM matches GROUP BY group_id;
)",
                                                                  R"(
-- A bot that has been joined to another has no name.
CREATE TABLE bots(
  id INTEGER PRIMARY KEY,
  name TEXT UNIQUE,
  disqualified TEXT,
  previous_version TEXT,
  reference INTEGER NOT NULL DEFAULT 0,
  late INTEGER NOT NULL DEFAULT 0,
  failure TEXT,
  failed_version TEXT);
INSERT INTO bots SELECT * FROM bots_of_format_2;

CREATE TABLE bot_events(
  id INTEGER PRIMARY KEY,
  time_ms INTEGER NOT NULL,
  entrant INTEGER NOT NULL REFERENCES entrants,
  version TEXT NOT NULL,
  event TEXT NOT NULL,
  detail TEXT NOT NULL);

-- A name that the bot had before, or else that of its upload.
CREATE TABLE bot_names(
  name TEXT,
  is_former INTEGER,
  bot INTEGER NOT NULL REFERENCES bots,
  PRIMARY KEY(name, is_former)) WITHOUT ROWID;
INSERT INTO bot_names SELECT * FROM bot_names_of_format_2;

-- An entrant's own `name` is only what it was entered as, and its `disqualified` is not used. Its
-- seeds are made from `variant_of`, or else from that `name`.
ALTER TABLE entrants ADD COLUMN bot INTEGER REFERENCES bots;
ALTER TABLE entrants ADD COLUMN same_as INTEGER REFERENCES entrants;
ALTER TABLE entrants ADD COLUMN benched INTEGER NOT NULL DEFAULT 0;
UPDATE entrants SET bot = (SELECT id FROM bots WHERE name = entrants.name), disqualified = NULL;
CREATE INDEX entrants_by_bot ON entrants(bot, version);

-- Format 2 kept a contest's number of group ids in end_round.
ALTER TABLE stages ADD COLUMN group_ids INTEGER NOT NULL DEFAULT 0;
UPDATE stages SET group_ids = end_round, end_round = 0 WHERE kind IN ('swiss', 'knockout');

-- The killer is a seat. The ferret's algorithm is 0 for left-wall, and 1 for forgetful.
ALTER TABLE seats ADD COLUMN killer INTEGER;
ALTER TABLE seats ADD COLUMN algorithm INTEGER DEFAULT 0;

CREATE TABLE uncounted_matches(id INTEGER PRIMARY KEY REFERENCES matches);

-- The part of ferret_steps that comes from those matches.
CREATE TABLE uncounted_ferret_steps(
  scenario INTEGER NOT NULL REFERENCES scenarios,
  y INTEGER NOT NULL,
  x INTEGER NOT NULL,
  visits INTEGER NOT NULL,
  PRIMARY KEY(scenario, y, x)) WITHOUT ROWID;

-- The first two are what the last `run` asked for. The third is what the config had at the last
-- `run` or `ladder`; if it is empty, no scenario is known to have been removed.
CREATE TABLE planned_entrants(
  position INTEGER PRIMARY KEY,
  entrant INTEGER NOT NULL REFERENCES entrants);
CREATE TABLE planned_scenarios(
  position INTEGER PRIMARY KEY,
  scenario INTEGER NOT NULL REFERENCES scenarios);
CREATE TABLE current_scenarios(
  position INTEGER PRIMARY KEY,
  scenario INTEGER NOT NULL REFERENCES scenarios);
INSERT INTO planned_entrants SELECT * FROM planned_entrants_of_format_2;
INSERT INTO planned_scenarios SELECT * FROM planned_scenarios_of_format_2;
INSERT INTO current_scenarios SELECT * FROM current_scenarios_of_format_2;
DELETE FROM settings WHERE key IN ('roster', 'scenarios');

-- A row of `calls` is one machine's part in one call. An empty `machine` means the host's name.
ALTER TABLE calls ADD COLUMN machine TEXT NOT NULL DEFAULT '';
ALTER TABLE calls ADD COLUMN cores INTEGER NOT NULL DEFAULT 0;
ALTER TABLE calls ADD COLUMN speed REAL NOT NULL DEFAULT 0;
ALTER TABLE calls ADD COLUMN slowdown REAL NOT NULL DEFAULT 1;

-- These sums spare `status` and the live page a walk through all matches.
CREATE TABLE call_totals(
  call INTEGER PRIMARY KEY REFERENCES calls,
  matches INTEGER NOT NULL,
  forfeits INTEGER NOT NULL);

ALTER TABLE progress ADD COLUMN is_resting INTEGER NOT NULL DEFAULT 0;

-- These belong to the row in `progress`.
CREATE TABLE machine_states(
  name TEXT NOT NULL,
  host TEXT NOT NULL,
  cores INTEGER NOT NULL,
  slowdown REAL NOT NULL,
  state TEXT NOT NULL,
  detail TEXT NOT NULL,
  matches INTEGER NOT NULL);

DROP VIEW results;
DROP VIEW ferret_cells;
DROP VIEW metrics;
DROP VIEW forfeits;
DROP VIEW groups;
DROP VIEW ratings;
DROP TABLE other_names;

CREATE VIEW results AS
SELECT s.match_id, m.group_id, m.round, m.seed, s.seat, b.name AS bot, e.version, s.place,
       s.length, s.peak_length, s.apples, s.kills, s.ferret_visits, s.sprints, s.crossings,
       d.name AS death, nullif(s.died_at, 0) AS died_at, m.ticks, s.cpu_us / 1000.0 AS cpu_ms,
       c.name AS scenario, c.players, c.width, c.height,
       coalesce(t.params, e.params) AS params,
       datetime(nullif(m.ended_ms, 0) / 1000, 'unixepoch') AS time,
       s.match_id NOT IN uncounted_matches AS counted,
       (SELECT coalesce(nullif(machine, ''), nullif(host, '')) FROM calls WHERE id = m.call) AS machine,
       (SELECT bots.name FROM seats CROSS JOIN entrants ON entrants.id = seats.entrant
        CROSS JOIN bots ON bots.id = entrants.bot
        WHERE seats.match_id = s.match_id AND seats.seat = s.killer) AS killed_by,
       CASE s.algorithm WHEN 0 THEN 'left-wall' WHEN 1 THEN 'forgetful' END AS ferret_algorithm,
       c.apples AS board_apples, c.max_ticks
FROM seats s CROSS JOIN matches m ON m.id = s.match_id
CROSS JOIN entrants e ON e.id = s.entrant
CROSS JOIN bots b ON b.id = e.bot
LEFT JOIN scenarios c ON c.id = m.scenario
LEFT JOIN trial_params t ON t.match_id = s.match_id AND t.seat = s.seat
LEFT JOIN deaths d ON d.id = s.death;

CREATE VIEW ferret_cells AS
SELECT f.x, f.y, f.visits - coalesce(u.visits, 0) AS visits, c.name AS scenario
FROM ferret_steps f JOIN scenarios c ON c.id = f.scenario
LEFT JOIN uncounted_ferret_steps u ON (u.scenario, u.y, u.x) = (f.scenario, f.y, f.x)
WHERE u.visits IS NOT f.visits;

CREATE VIEW metrics AS
SELECT f.match_id, f.seat, b.name AS bot, e.version, n.name, f.count, f.mean, f.min, f.max, f.last,
       f.match_id NOT IN uncounted_matches AS counted
FROM seat_metrics f CROSS JOIN metric_names n ON n.id = f.name
CROSS JOIN entrants e ON e.id = n.entrant
CROSS JOIN bots b ON b.id = e.bot;

-- Format 1 kept the evidence of only the last forfeit of each bot and cause.
CREATE VIEW forfeits AS
SELECT s.match_id, s.seat, b.name AS bot, e.version, d.name AS cause, s.died_at AS tick,
       how.text AS detail, iif(f.reason, (f.worked_us + f.slept_us) / 1000.0, NULL) AS charged_ms,
       errors.text AS stderr, iif(f.reason, f.worked_us / 1000.0, NULL) AS processor_ms,
       iif(f.reason, f.slept_us / 1000.0, NULL) AS sleep_ms,
       iif(f.reason AND d.name = 'timeout', f.figure_limit / 1000.0, NULL) AS limit_ms,
       datetime(nullif(m.ended_ms, 0) / 1000, 'unixepoch') AS time,
       s.match_id NOT IN uncounted_matches AS counted
FROM seats s CROSS JOIN deaths d ON d.id = s.death
CROSS JOIN matches m ON m.id = s.match_id
CROSS JOIN entrants e ON e.id = s.entrant
CROSS JOIN bots b ON b.id = e.bot
LEFT JOIN forfeit_evidence f ON f.match_id = s.match_id AND f.seat = s.seat
LEFT JOIN texts how ON how.id = f.detail
LEFT JOIN texts errors ON errors.id = f.errors
WHERE s.death >= 4;

-- A group's figures are kept with each of its matches, which spares the writer a row.
CREATE VIEW groups AS
SELECT group_id, (SELECT max(id) FROM stages WHERE first_group <= group_id) AS stage,
       (SELECT name FROM scenarios WHERE id = scenario) AS scenario, round, seed, count(*) AS matches,
       matches.id NOT IN uncounted_matches AS counted
FROM matches GROUP BY group_id;

CREATE VIEW ratings AS
SELECT h.matches, datetime(h.unix_time, 'unixepoch') AS time, b.name AS bot, e.version, h.elo,
       b.disqualified IS NULL AS counted
FROM rating_history h JOIN entrants e ON e.id = h.entrant JOIN bots b ON b.id = e.bot;

CREATE VIEW events AS
SELECT datetime(v.time_ms / 1000, 'unixepoch') AS time, b.name AS bot,
       nullif(v.version, '') AS version, v.event, nullif(v.detail, '') AS detail
FROM bot_events v JOIN entrants e ON e.id = v.entrant JOIN bots b ON b.id = e.bot ORDER BY v.id;
)"};

// These two queries end the step to format 3. A reader of an older file has them as views.
constexpr const char* call_totals_query = R"(
SELECT call, count(*) AS matches,
       sum((SELECT count(*) FROM seats WHERE match_id = m.id AND death >= 4)) AS forfeits
FROM matches m GROUP BY call)";
// Beside max(), SQLite takes the other columns from the row that has the maximum.
constexpr const char* machines_query = R"(
SELECT machine, host, cores, slowdown, matches, forfeits
FROM (SELECT coalesce(nullif(c.machine, ''), nullif(c.host, '')) AS machine,
             nullif(c.host, '') AS host, nullif(c.cores, 0) AS cores, c.slowdown,
             sum(t.matches) AS matches, sum(t.forfeits) AS forfeits, max(c.started_ms)
      FROM calls c JOIN call_totals t ON t.call = c.id GROUP BY 1))";

// A table's name with its columns, and the query that fills it.
using DerivedTable = std::pair<const char*, const char*>;

// These queries fill the new tables of format 2 from a file of format 1. Both the migration and a
// reader of an unchanged file use them. A text's hash only speeds up the search for it, so 0 will
// do.
constexpr std::array<DerivedTable, 5> tables_of_format_1{
    {{"scenarios(id, name, players, width, height, apples, start_length, max_ticks, play_out)", R"(
SELECT 0, 'default', sum(iif(key = 'players', value, 0)), sum(iif(key = 'width', value, 0)),
       sum(iif(key = 'height', value, 0)), sum(iif(key = 'apples', value, 0)),
       sum(iif(key = 'start_length', value, 0)), sum(iif(key = 'max_ticks', value, 0)),
       sum(key = 'play_out' AND value = 'true')
FROM main.settings GROUP BY NULL)"},
     {"calls(id, started_ms, command, release, host, sandbox)", R"(
SELECT 0, 0, '', '1.0.0', '', iif(value = 'false', 'off', 'on')
FROM main.settings WHERE key = 'sandbox' AND EXISTS (SELECT * FROM main.matches))"},
     {"ferret_steps(scenario, y, x, visits)", "SELECT 0, y, x, visits FROM main.ferret_counts"},
     {"texts(id, hash, text)", R"(
SELECT 32 * entrant + 2 * death, 0, how FROM main.forfeit_notes UNION ALL
SELECT 32 * entrant + 2 * death + 1, 0, errors FROM main.forfeit_notes)"},
     {"forfeit_evidence(match_id, seat, reason, figure, figure_limit, worked_us, slept_us, detail, "
      "errors)",
      R"(
SELECT n.match_id, min(s.seat), 0, 0, 0, 0, 0, 32 * n.entrant + 2 * n.death,
       32 * n.entrant + 2 * n.death + 1
FROM main.forfeit_notes n CROSS JOIN main.seats s ON s.match_id = n.match_id AND s.entrant = n.entrant
GROUP BY n.entrant, n.death)"}}};

// These fill the new tables of format 3 from a file of format 2. There a bot is a name. Its current
// version is its first listed entrant, and its previous version is the other one that was listed
// last.
//
// The plan's lists are ids with commas between them, and format 1 does not name its one scenario.
// The scenarios of the last `run` are not known to be current if a ladder has followed.
constexpr std::array<DerivedTable, 5> tables_of_format_2{
    {{"bots(id INTEGER PRIMARY KEY, name UNIQUE, disqualified, previous_version, reference, late, "
      "failure, failed_version)",
      R"(
SELECT row_number() OVER (ORDER BY first) - 1, name, reason,
       (SELECT version FROM entrants WHERE name = named.name AND version != '' AND id IS NOT current_id
        ORDER BY listed DESC, listed_order DESC, id DESC LIMIT 1),
       0, 0, NULL, NULL
FROM (SELECT name, min(id) AS first, max(disqualified) AS reason,
             min(iif(listed, id, NULL)) AS current_id FROM entrants GROUP BY name) AS named)"},
     {"bot_names(name, is_former, bot)", R"(
SELECT other.name, is_former, named.id FROM other_names other
JOIN (SELECT name, row_number() OVER (ORDER BY min(id)) - 1 AS id FROM entrants GROUP BY name) named
ON named.name = other.bot)"},
     {"planned_entrants(position, entrant)", R"(
SELECT key, value FROM json_each('[' || (SELECT value FROM main.settings WHERE key = 'roster') || ']'))"},
     {"planned_scenarios(position, scenario)", R"(
SELECT key, value FROM json_each('[' || coalesce(
  (SELECT value FROM main.settings WHERE key = 'scenarios'),
  (SELECT '0' FROM main.settings WHERE key = 'roster')) || ']'))"},
     {"current_scenarios(position, scenario)", R"(
SELECT key, value FROM json_each('[' || (SELECT value FROM main.settings WHERE key = 'scenarios') || ']')
WHERE (SELECT kind FROM main.stages ORDER BY id DESC LIMIT 1) != 'ladder')"}}};

// Temporary tables are found before the file's own, and lie in memory.
void derive_tables(const SqliteConnection& connection, std::span<const DerivedTable> tables,
                   std::string_view suffix) {
  for (const auto& [table, query] : tables) {
    const std::string_view name(table, std::string_view(table).find('('));
    connection.execute(fmt::format("CREATE TEMP TABLE {0}{1}{2}; INSERT INTO temp.{0}{1} {3}", name,
                                   suffix, table + name.size(), query)
                           .c_str());
  }
}

void present_format_1_as_2(const SqliteConnection& connection) {
  derive_tables(connection, tables_of_format_1, "");
  connection.execute(R"(
CREATE INDEX temp.evidence_by_match ON forfeit_evidence(match_id, seat);
CREATE INDEX temp.texts_by_id ON texts(id);
CREATE TEMP VIEW entrants AS
SELECT *, id AS listed_order, version AS build, '{}' AS params, NULL AS variant_of,
       NULL AS disqualified FROM main.entrants;
CREATE TEMP TABLE other_names(name, is_former, bot);
CREATE TEMP VIEW stages AS SELECT *, 0 AS scenario, NULL AS state FROM main.stages;
CREATE TEMP TABLE trial_params(match_id, seat, params);
CREATE TEMP TABLE metric_names(id, entrant, name);
CREATE TEMP TABLE seat_metrics(match_id, seat, name, count, mean, min, max, last);
CREATE TEMP TABLE progress(command, updated_ms, rate, done, seconds_left, summary, benched, is_over);
CREATE TEMP TABLE curves(chart, series, x, y, error, label);
CREATE TEMP TABLE logs(match_id, seat, log);
CREATE TEMP VIEW matches AS SELECT *, 0 AS scenario, 0 AS ended_ms, 0 AS call FROM main.matches;
CREATE TEMP TABLE builds(version, first_seen_ms))");
}

void present_format_2_as_3(const SqliteConnection& connection) {
  derive_tables(connection, tables_of_format_2, "");
  connection.execute(R"(
CREATE TEMP TABLE entrants_with_bots AS
SELECT e.id, e.name, version, listed, listed_order, build, params, variant_of, b.id AS bot,
       NULL AS same_as, 0 AS benched FROM entrants e JOIN bots b USING (name);
DROP VIEW IF EXISTS temp.entrants;
CREATE TEMP VIEW entrants AS SELECT * FROM entrants_with_bots;
CREATE TEMP TABLE stages_with_ids AS
SELECT id, kind, first_group, first_round, iif(is_contest, 0, end_round) AS end_round, scenario,
       state, iif(is_contest, end_round, 0) AS group_ids
FROM (SELECT *, kind IN ('swiss', 'knockout') AS is_contest FROM stages);
DROP VIEW IF EXISTS temp.stages;
CREATE TEMP VIEW stages AS SELECT * FROM stages_with_ids;
CREATE TEMP TABLE bot_events(id, time_ms, entrant, version, event, detail);
CREATE TEMP TABLE uncounted_matches(id);
CREATE TEMP TABLE uncounted_ferret_steps(scenario, y, x, visits);
CREATE TEMP VIEW settings AS SELECT * FROM main.settings WHERE key NOT IN ('roster', 'scenarios');
CREATE TEMP TABLE calls_with_machines AS
SELECT id, started_ms, command, release, host, sandbox, '' AS machine, 0 AS cores, 0.0 AS speed,
       1.0 AS slowdown FROM calls;
DROP TABLE IF EXISTS temp.calls;
CREATE TEMP VIEW calls AS SELECT * FROM calls_with_machines;
CREATE TEMP TABLE progress_with_rest AS SELECT *, 0 AS is_resting FROM progress;
DROP TABLE IF EXISTS temp.progress;
CREATE TEMP VIEW progress AS SELECT * FROM progress_with_rest;
CREATE TEMP TABLE machine_states(name, host, cores, slowdown, state, detail, matches))");
  connection.prepare(fmt::format("CREATE TEMP VIEW call_totals AS {}", call_totals_query)).run();
  connection.prepare(fmt::format("CREATE TEMP VIEW machines AS {}", machines_query)).run();
}

// Runs the steps from the file's own format up to the target.
void migrate_to(const SqliteConnection& connection, std::int64_t target) {
  connection.execute("PRAGMA temp_store = MEMORY");
  connection.transaction([&] {
    for (auto from = connection.integer("PRAGMA user_version"); from < target; ++from) {
      if (from == 1) {
        derive_tables(connection, tables_of_format_1, "_of_format_1");
      } else if (from == 2) {
        derive_tables(connection, tables_of_format_2, "_of_format_2");
      }
      connection.execute(migration_steps.at(from));
      if (from == 2) {
        connection.prepare(fmt::format("INSERT INTO call_totals {}", call_totals_query)).run();
        connection.prepare(fmt::format("CREATE VIEW machines AS {}", machines_query)).run();
        store_seat_ends(connection);
      }
    }
    connection.execute(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, target)
            .c_str());
  });
}

}  // namespace

void require_free_names(const SqliteConnection& connection, const std::string& file) {
  const std::int64_t version = connection.integer("PRAGMA user_version");
  if (version < 1 || version >= format_version) {
    return;
  }
  const SqliteConnection model(":memory:", SQLITE_OPEN_READWRITE);
  migrate_to(model, version);
  model.execute("CREATE TABLE old AS SELECT name FROM sqlite_schema");
  migrate(model);
  for (Statement name = model.prepare(
           "SELECT name FROM main.sqlite_schema WHERE name != 'old' EXCEPT SELECT name FROM old");
       name.step();) {
    if (connection.integer("SELECT 1 FROM main.sqlite_schema WHERE name = ? COLLATE NOCASE",
                           name.bytes(0)) != 0) {
      throw std::invalid_argument(
          fmt::format("{} has a table, view or index of your own called {}, a name that this "
                      "release needs; rename it",
                      file, name.bytes(0)));
    }
  }
}

void migrate(const SqliteConnection& connection) {
  if (connection.integer("PRAGMA user_version") != format_version) {
    migrate_to(connection, format_version);
  }
}

void present_as_current(const SqliteConnection& connection, std::int64_t version) {
  if (version == 1) {
    present_format_1_as_2(connection);
  }
  if (version == 1 || version == 2) {
    present_format_2_as_3(connection);
  }
}

}  // namespace snakeladder
