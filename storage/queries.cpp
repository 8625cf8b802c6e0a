// Reads what was played.
#include <fmt/format.h>

#include <algorithm>

#include "storage/database.hpp"
#include "storage/match_reader.hpp"

namespace snakeladder {

std::int64_t Database::count_matches() const {
  return connection_.integer("SELECT count(*) FROM main.matches");
}

std::int64_t Database::count_matches(MatchRange range) const {
  return connection_.integer("SELECT count(*) FROM main.matches WHERE id >= ? AND id < ?",
                             range.first, range.end);
}

std::optional<MatchId> Database::last_match_id() const {
  const std::int64_t id = connection_.integer("SELECT coalesce(max(id), -1) FROM main.matches");
  if (id >= id_limit) {
    refuse_damaged("the table matches");
  }
  return id < 0 ? std::nullopt : std::optional(MatchId{id});
}

GroupId Database::first_unused_group() const {
  const std::optional<MatchId> last = last_match_id();
  if (!last) {
    return {};
  }
  // A group of many players takes several group ids. The clamp below bounds a damaged figure.
  const int ids_apart = stride();
  const std::int64_t past_its_group = connection_.integer(
      "SELECT group_id + (players + ?2 - 1) / ?2 FROM matches m "
      "JOIN scenarios c ON c.id = m.scenario WHERE m.id = ?1",
      *last, ids_apart);
  const std::int64_t past_the_match = number(*last) / ids_apart + 1;
  return GroupId{
      std::clamp<std::int64_t>(past_its_group, past_the_match, past_the_match + max_seats)};
}

bool Database::has_played(ScenarioId scenario) const {
  return connection_.integer("SELECT 1 FROM matches WHERE scenario = ? LIMIT 1", scenario) != 0;
}

int Database::longest_match() const {
  const std::int64_t ticks = connection_.integer("SELECT coalesce(max(ticks), 0) FROM matches");
  if (ticks < 0 || ticks > max_ticks_limit) {
    refuse_damaged("the table matches");
  }
  return static_cast<int>(ticks);
}

std::int64_t Database::last_match_time() const {
  return connection_.integer("SELECT coalesce(max(ended_ms), 0) FROM matches");
}

std::vector<MatchId> Database::match_ids(MatchRange range, int most) const {
  std::vector<MatchId> ids;
  Statement query =
      connection_.prepare("SELECT id FROM matches WHERE id >= ? AND id < ? ORDER BY id LIMIT ?");
  for (query.bind(range.first, range.end, most); query.step();) {
    ids.push_back(query.id<MatchId>(0));
  }
  return ids;
}

void Database::for_each_match(Detail detail, const std::function<void(const MatchRecord&)>& visit,
                              MatchRange range) const {
  MatchReader reader(*this, detail, range, entrant_lookup());
  for (MatchRecord match; reader.next(match);) {
    visit(match);
  }
}

void Database::for_each_match_in(const MatchRanges& ranges, Detail detail,
                                 const std::function<void(const MatchRecord&)>& visit) const {
  for (const MatchRange& range : ranges) {
    for_each_match(detail, visit, range);
  }
}

MatchRecord Database::match(MatchId id) const {
  MatchRecord found;
  if (!MatchReader(*this, Detail::everything, {id, id + 1}, entrant_lookup()).next(found)) {
    throw std::invalid_argument(fmt::format("{} holds no match {}", path_.string(), number(id)));
  }
  return found;
}

std::vector<MachineTotals> Database::machines() const {
  std::vector<MachineTotals> machines;
  Statement row = connection_.prepare("SELECT * FROM machines ORDER BY machine");
  while (row.step()) {
    machines.push_back(
        {row.text(0), row.text(1), row.small(2), row.real(3), row.integer(4), row.integer(5)});
  }
  return machines;
}

std::vector<std::int64_t> Database::ferret_visits(const Scenario& scenario) const {
  return ferret_steps_in("ferret_steps", scenario);
}

std::vector<std::int64_t> Database::ferret_steps_in(std::string_view table,
                                                    const Scenario& scenario) const {
  const Rules& rules = scenario.rules;
  std::vector<std::int64_t> visits(std::size_t(rules.width) * rules.height);
  Statement row =
      connection_.prepare(fmt::format("SELECT y, x, visits FROM {} WHERE scenario = ?", table));
  for (row.bind(scenario.id); row.step();) {
    const std::int64_t y = row.integer(0);
    const std::int64_t x = row.integer(1);
    if (y < 0 || y >= rules.height || x < 0 || x >= rules.width || row.integer(2) >= id_limit ||
        row.integer(2) < 0) {
      refuse_damaged("the count of the ferret's steps");
    }
    visits[y * rules.width + x] = row.integer(2);
  }
  return visits;
}

UncountedMatches Database::uncounted_matches() const {
  UncountedMatches uncounted;
  for (Statement row = connection_.prepare("SELECT id FROM uncounted_matches ORDER BY id");
       row.step();) {
    uncounted.ids.push_back(row.id<MatchId>(0));
  }
  for (const Scenario& scenario : scenarios()) {
    uncounted.ferret_steps.push_back(ferret_steps_in("uncounted_ferret_steps", scenario));
  }
  return uncounted;
}

std::vector<ForfeitExample> Database::forfeit_examples() const {
  std::vector<ForfeitExample> examples;
  // Beside max(), SQLite takes the other columns from the row that has the maximum.
  Statement row = connection_.prepare(R"(
    SELECT entrant, death, match_id, d.text, e.text, seat
    FROM (SELECT entrant, death, max(match_id) AS match_id, seat, detail, errors
          FROM forfeit_evidence CROSS JOIN seats USING (match_id, seat) GROUP BY entrant, death)
    CROSS JOIN texts d ON d.id = detail CROSS JOIN texts e ON e.id = errors
    ORDER BY entrant, death)");
  for (const EntrantLookup entrants = entrant_lookup(); row.step();) {
    if (static_cast<std::uint64_t>(row.integer(1)) >= death_names.size()) {
      refuse_damaged(fmt::format("match {}", row.integer(2)));
    }
    examples.push_back({checked_entrant(row, 0, entrants, "seats"),
                        static_cast<Death>(row.integer(1)), row.id<MatchId>(2), row.text(3),
                        row.text(4), static_cast<Seat>(row.small(5))});
  }
  return examples;
}

std::vector<RatingPoint> Database::rating_history() const {
  std::vector<RatingPoint> points;
  Statement row = connection_.prepare(
      "SELECT matches, entrant, unix_time, elo FROM rating_history ORDER BY matches, entrant");
  for (const EntrantLookup entrants = entrant_lookup(); row.step();) {
    points.push_back({row.integer(0), checked_entrant(row, 1, entrants, "rating_history"),
                      row.integer(2), row.real(3)});
  }
  return points;
}

}  // namespace snakeladder
