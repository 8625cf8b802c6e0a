// Reads who is who.
#include "storage/database.hpp"

namespace snakeladder {

std::vector<BotRecord> Database::bots() const {
  std::vector<BotRecord> bots;
  for (Statement row = connection_.prepare("SELECT id, name, disqualified, previous_version, "
                                           "id IN (SELECT bot FROM entrants WHERE listed), "
                                           "reference, late, failure, failed_version "
                                           "FROM bots ORDER BY id");
       row.step();) {
    if (row.integer(0) != std::ssize(bots)) {
      refuse_damaged("the table bots");
    }
    bots.push_back({.id = row.id<BotId>(0),
                    .name = row.text(1),
                    .disqualified = row.text(2),
                    .previous_version = row.text(3),
                    .listed = row.integer(4) != 0,
                    .is_reference = row.integer(5) != 0,
                    .is_late = row.integer(6) != 0,
                    .failure = {row.text(7), row.text(8)}});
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
      "coalesce(variant_of, e.name), b.disqualified, coalesce(b.id, -1), coalesce(same_as, e.id), "
      "b.reference, benched FROM entrants e LEFT JOIN bots b ON b.id = e.bot ORDER BY e.id");
  while (row.step()) {
    const auto id = row.id<EntrantId>(0);
    const auto same_as = row.id<EntrantId>(10);
    if (index(id) != entrants.size() || row.integer(9) < 0 || index(same_as) > index(id)) {
      refuse_damaged("the table entrants or bots");
    }
    entrants.push_back({id, row.text(1), row.text(2), row.integer(3) != 0, row.integer(4),
                        row.text(5), row.text(6), row.text(7), row.text(8), row.id<BotId>(9),
                        same_as != id ? std::optional(same_as) : std::nullopt, row.integer(11) != 0,
                        row.integer(12) != 0});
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

std::vector<BotEvent> Database::events() const {
  std::vector<BotEvent> events;
  Statement row = connection_.prepare(
      "SELECT time_ms, entrant, version, event, detail FROM bot_events ORDER BY id");
  for (const EntrantLookup entrants = entrant_lookup(); row.step();) {
    const auto* kind = std::ranges::find(event_names, row.bytes(3));
    if (kind == event_names.end()) {
      refuse_damaged("the table bot_events");
    }
    events.push_back({row.integer(0), checked_entrant(row, 1, entrants, "bot_events"), row.text(2),
                      static_cast<EventKind>(kind - event_names.begin()), row.text(4)});
  }
  return events;
}

EntrantLookup Database::entrant_lookup() const {
  EntrantLookup lookup{connection_.integer("SELECT count(*) FROM entrants")};
  for (Statement row = connection_.prepare("SELECT id, same_as FROM entrants WHERE same_as >= 0");
       row.step();) {
    lookup.same_as[row.id<EntrantId>(0)] = row.id<EntrantId>(1);
  }
  return lookup;
}

bool Database::have_met(BotId one, BotId other) const {
  return connection_.integer(
             "SELECT 1 FROM seats one JOIN seats other USING (match_id) "
             "WHERE one.entrant IN (SELECT id FROM entrants WHERE bot = ?) "
             "AND other.entrant IN (SELECT id FROM entrants WHERE bot = ?) LIMIT 1",
             one, other) != 0;
}

}  // namespace snakeladder
