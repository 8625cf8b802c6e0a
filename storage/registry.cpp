// The tables of bots and entrants.
#include <fmt/format.h>

#include <chrono>

#include "storage/database.hpp"

namespace snakeladder {

std::vector<BotRecord> Database::bots() const {
  std::vector<BotRecord> bots;
  for (Statement row = connection_.prepare(
           "SELECT id, name, disqualified, previous_version, "
           "id IN (SELECT bot FROM entrants WHERE listed) FROM bots ORDER BY id");
       row.step();) {
    if (row.integer(0) != std::ssize(bots)) {
      refuse_damaged("the table bots");
    }
    bots.push_back({.id = row.id<BotId>(0),
                    .name = row.text(1),
                    .disqualified = row.text(2),
                    .previous_version = row.text(3),
                    .listed = row.integer(4) != 0});
  }
  for (Statement row = connection_.prepare("SELECT bot, is_former, name FROM bot_names");
       row.step();) {
    if (index(row.id<BotId>(0)) >= bots.size()) {
      refuse_damaged("the table bots or bot_names");
    }
    BotRecord& bot = bots[index(row.id<BotId>(0))];
    (row.integer(1) != 0 ? bot.former_names : bot.upload_names).push_back(row.text(2));
  }
  return bots;
}

std::vector<Entrant> Database::entrants() const {
  std::vector<Entrant> entrants;
  Statement row = connection_.prepare(
      "SELECT e.id, b.name, version, listed, listed_order, nullif(build, version), params, "
      "coalesce(variant_of, e.name), b.disqualified, coalesce(b.id, -1), coalesce(same_as, e.id) "
      "FROM entrants e LEFT JOIN bots b ON b.id = e.bot ORDER BY e.id");
  while (row.step()) {
    const auto id = row.id<EntrantId>(0);
    const auto same_as = row.id<EntrantId>(10);
    if (index(id) != entrants.size() || row.integer(9) < 0 || index(same_as) > index(id)) {
      refuse_damaged("the table entrants or bots");
    }
    entrants.push_back({id, row.text(1), row.text(2), row.integer(3) != 0, row.integer(4),
                        row.text(5), row.text(6), row.text(7), row.text(8), row.id<BotId>(9),
                        same_as != id ? std::optional(same_as) : std::nullopt});
  }
  return entrants;
}

Registry Database::registry() const {
  Registry registry{bots(), entrants()};
  for (const Entrant& entrant : registry.entrants) {
    if (index(entrant.bot) >= registry.bots.size()) {
      refuse_damaged("the table entrants or bots");
    }
  }
  return registry;
}

EntrantLookup Database::entrant_lookup() const {
  EntrantLookup lookup{connection_.integer("SELECT count(*) FROM entrants")};
  for (Statement row = connection_.prepare("SELECT id, same_as FROM entrants WHERE same_as >= 0");
       row.step();) {
    lookup.same_as[row.id<EntrantId>(0)] = row.id<EntrantId>(1);
  }
  return lookup;
}

void Database::save_registry(const Registry& registry) const {
  // Names are unique, and two bots may be swapping theirs.
  connection_.execute("UPDATE bots SET name = NULL; DELETE FROM bot_names");
  Statement save_bot = connection_.prepare(
      "INSERT INTO bots(id, name, disqualified, previous_version) "
      "VALUES (?1, nullif(?2, ''), nullif(?3, ''), nullif(?4, '')) ON CONFLICT(id) DO UPDATE SET "
      "name = excluded.name, disqualified = excluded.disqualified, "
      "previous_version = excluded.previous_version");
  Statement save_name = connection_.prepare("INSERT OR REPLACE INTO bot_names VALUES (?, ?, ?)");
  for (const BotRecord& bot : registry.bots) {
    save_bot.run(bot.id, bot.name, bot.disqualified, bot.previous_version);
    for (const std::string& name : bot.former_names) {
      save_name.run(name, 1, bot.id);
    }
    for (const std::string& name : bot.upload_names) {
      save_name.run(name, 0, bot.id);
    }
  }
  Statement update = connection_.prepare(
      "UPDATE entrants SET bot = ?2, same_as = nullif(?3, ?1), listed = ?4, listed_order = ?5 "
      "WHERE id = ?1");
  const std::int64_t stored = entrant_lookup().count;
  for (const Entrant& entrant : registry.entrants) {
    if (number(entrant.id) >= stored) {
      insert(entrant, 0);
    }
    update.run(entrant.id, entrant.bot, entrant.same_as.value_or(entrant.id),
               entrant.listed ? 1 : 0, entrant.listed_order);
  }
}

void Database::insert(const Entrant& entrant, std::int64_t first_seen_ms) const {
  const std::string& build = entrant.build.empty() ? entrant.version : entrant.build;
  if (!build.empty()) {
    connection_.prepare("INSERT OR IGNORE INTO builds VALUES (?, ?)").run(build, first_seen_ms);
  }
  // The column `name` must be unique for each version, though a bot may take a name that another
  // has given up.
  connection_
      .prepare(
          "INSERT INTO entrants(id, bot, name, version, build, params, variant_of) "
          "VALUES (?1, ?2, iif(EXISTS (SELECT * FROM entrants WHERE name = ?3 AND version = ?4), "
          "?3 || '@' || ?1, ?3), ?4, nullif(?5, ''), ?6, ?7)")
      .run(entrant.id, entrant.bot, entrant.name, entrant.version, build, entrant.params,
           entrant.seed_name.empty() ? entrant.name : entrant.seed_name);
}

EntrantId Database::enter(const Entrant& entrant) const {
  connection_
      .prepare("INSERT OR IGNORE INTO bots(id, name) VALUES ((SELECT count(*) FROM bots), ?)")
      .run(entrant.name);
  const BotId bot{connection_.integer("SELECT id FROM bots WHERE name = ?", entrant.name)};
  Statement known = connection_.prepare(
      "SELECT id FROM entrants WHERE bot = ? AND version = ? AND same_as IS NULL");
  if (known.bind(bot, entrant.version).step()) {
    return known.id<EntrantId>(0);
  }
  Entrant added = entrant;
  added.id = EntrantId{connection_.integer("SELECT coalesce(max(id) + 1, 0) FROM entrants")};
  added.bot = bot;
  if (index(added.id) >= most_entrants) {
    throw std::invalid_argument(
        fmt::format("{} has no room for {}: a database holds at most {} bots and versions. Start "
                    "another with --db",
                    path_.string(), entrant.name, most_entrants));
  }
  insert(added, std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1));
  return added.id;
}

void Database::save_previous_version(EntrantId current, const std::string& previous) const {
  // If the store knows of none, the version that this one replaces here is the last to have played.
  connection_
      .prepare(
          "UPDATE bots SET previous_version = coalesce(nullif(?2, ''), (SELECT version FROM "
          "entrants WHERE bot = bots.id AND id != ?1 AND listed AND version != ''), "
          "previous_version) WHERE id = (SELECT bot FROM entrants WHERE id = ?1)")
      .run(current, previous);
}

void Database::list_only(std::span<const EntrantId> entrants) const {
  connection_.execute("UPDATE entrants SET listed = 0");
  const std::int64_t order =
      connection_.integer("SELECT coalesce(max(listed_order), 0) + 1 FROM entrants");
  Statement list =
      connection_.prepare("UPDATE entrants SET listed = 1, listed_order = ? WHERE id = ?");
  for (const EntrantId entrant : entrants) {
    list.run(order, entrant);
  }
}

bool Database::have_met(EntrantId one, EntrantId other) const {
  return connection_.integer(
             "SELECT 1 FROM seats one JOIN seats other USING (match_id) "
             "WHERE one.entrant = ? AND other.entrant = ? LIMIT 1",
             one, other) != 0;
}

}  // namespace snakeladder
