#include <fmt/format.h>

#include <algorithm>

#include "storage/database.hpp"

namespace snakeladder {
namespace {

// Reads whole matches. The tables are walked side by side, which is faster than a join that seeks
// for every row.
class MatchReader {
 public:
  MatchReader(const Database& database, Database::Detail detail, MatchRange range,
              std::int64_t entrants)
      : database_(database),
        detail_(detail),
        entrants_(entrants),
        scenarios_(database.scenarios()),
        matches_(database.connection().prepare(
            "SELECT id, group_id, scenario, round, seed, ticks, ended_ms, call FROM matches "
            "WHERE id >= ? AND id < ? ORDER BY id")),
        seats_(database.connection().prepare(fmt::format(
            "SELECT match_id, entrant, place, ferret_visits, death{} FROM seats "
            "WHERE match_id >= ? AND match_id < ? ORDER BY match_id, seat",
            detail == Database::Detail::places
                ? ""
                : ", length, peak_length, apples, kills, sprints, crossings, died_at, cpu_us"))),
        replay_(database.connection().prepare("SELECT moves FROM replays WHERE match_id = ?")),
        forfeits_(database.connection().prepare(
            "SELECT seat, reason, figure, figure_limit, worked_us, slept_us, d.text, e.text "
            "FROM forfeit_evidence CROSS JOIN texts d ON d.id = detail "
            "CROSS JOIN texts e ON e.id = errors WHERE match_id = ? ORDER BY seat")) {
    matches_.bind(range.first, range.end);
    has_seat_ = seats_.bind(range.first, range.end).step();
  }

  bool next(MatchRecord& match) {
    if (!matches_.step()) {
      if (has_seat_) {
        refuse(seats_.id<MatchId>(0));
      }
      return false;
    }
    match.id = matches_.id<MatchId>(0);
    match.group = matches_.id<GroupId>(1);
    match.scenario = matches_.id<ScenarioId>(2);
    match.round = matches_.integer(3);
    match.seed = matches_.id<Seed>(4);
    match.ticks = matches_.small(5);
    match.ended_ms = matches_.integer(6);
    match.call = matches_.id<CallId>(7);
    match.seats.clear();
    for (; has_seat_ && seats_.id<MatchId>(0) == match.id; has_seat_ = seats_.step()) {
      read_seat(match);
    }
    if (index(match.scenario) >= scenarios_.size() ||
        std::ssize(match.seats) != scenarios_[index(match.scenario)].players || match.ticks < 0 ||
        match.ticks > max_ticks_limit ||
        number(match.group) != number(match.id) / scenarios_.front().players) {
      refuse(match.id);
    }
    if (detail_ == Database::Detail::everything) {
      match.replay = replay_.bind(match.id).step() ? replay_.bytes(0) : "";
      read_forfeits(match);
    }
    return true;
  }

 private:
  [[noreturn]] void refuse(MatchId id) const {
    database_.refuse_damaged(fmt::format("match {}", number(id)));
  }

  void read_seat(MatchRecord& match) const {
    SeatRecord seat;
    seat.entrant = seats_.id<EntrantId>(1);
    seat.place = seats_.small(2);
    seat.ferret_visits = seats_.small(3);
    const auto death = static_cast<std::uint64_t>(seats_.integer(4));
    seat.death = static_cast<Death>(death);
    if (detail_ != Database::Detail::places) {
      seat.length = seats_.small(5);
      seat.peak_length = seats_.small(6);
      seat.apples = seats_.small(7);
      seat.kills = seats_.small(8);
      seat.sprints = seats_.small(9);
      seat.crossings = seats_.small(10);
      seat.died_at = seats_.small(11);
      seat.cpu_us = seats_.integer(12);
    }
    if (index(seat.entrant) >= static_cast<std::size_t>(entrants_) || death >= death_names.size() ||
        seat.died_at < 0 || seat.died_at > match.ticks ||
        std::ranges::count(match.seats, seat.entrant, &SeatRecord::entrant) != 0) {
      refuse(match.id);
    }
    match.seats.push_back(seat);
  }

  void read_forfeits(MatchRecord& match) {
    match.forfeits.clear();
    if (std::ranges::none_of(match.seats, is_forfeit, &SeatRecord::death)) {
      return;
    }
    for (Statement& row = forfeits_.bind(match.id); row.step();) {
      const Forfeit forfeit{static_cast<ForfeitReason>(row.integer(1)), row.integer(2),
                            row.integer(3), row.integer(4), row.integer(5)};
      match.forfeits.push_back(
          {static_cast<Seat>(row.integer(0)), forfeit, row.text(6), row.text(7)});
      if (match.forfeits.back().seat >= match.seats.size()) {
        refuse(match.id);
      }
    }
  }

  const Database& database_;
  Database::Detail detail_;
  std::int64_t entrants_;
  std::vector<Scenario> scenarios_;
  Statement matches_;
  Statement seats_;
  Statement replay_;
  Statement forfeits_;
  bool has_seat_ = false;
};

}  // namespace

std::int64_t Database::count_matches() const {
  return connection_.integer("SELECT count(*) FROM main.matches");
}

std::optional<MatchId> Database::last_match_id() const {
  const std::int64_t id = connection_.integer("SELECT coalesce(max(id), -1) FROM main.matches");
  if (id >= id_limit) {
    refuse_damaged("the table matches");
  }
  return id < 0 ? std::nullopt : std::optional(MatchId{id});
}

int Database::longest_match() const {
  const std::int64_t ticks = connection_.integer("SELECT coalesce(max(ticks), 0) FROM matches");
  if (ticks < 0 || ticks > max_ticks_limit) {
    refuse_damaged("the table matches");
  }
  return static_cast<int>(ticks);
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
  MatchReader reader(*this, detail, range, count_entrants());
  for (MatchRecord match; reader.next(match);) {
    visit(match);
  }
}

MatchRecord Database::match(MatchId id) const {
  MatchRecord found;
  if (!MatchReader(*this, Detail::everything, {id, id + 1}, count_entrants()).next(found)) {
    throw std::invalid_argument(fmt::format("{} holds no match {}", path_.string(), number(id)));
  }
  return found;
}

std::vector<std::int64_t> Database::ferret_visits(const Scenario& scenario) const {
  const Rules& rules = scenario.rules;
  std::vector<std::int64_t> visits(std::size_t(rules.width) * rules.height);
  Statement row = connection_.prepare("SELECT y, x, visits FROM ferret_steps WHERE scenario = ?");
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

std::vector<ForfeitExample> Database::forfeit_examples() const {
  std::vector<ForfeitExample> examples;
  // Beside max(), SQLite takes the other columns from the row that has the maximum.
  Statement row = connection_.prepare(R"(
    SELECT entrant, death, match_id, d.text, e.text
    FROM (SELECT entrant, death, max(match_id) AS match_id, detail, errors
          FROM forfeit_evidence CROSS JOIN seats USING (match_id, seat) GROUP BY entrant, death)
    CROSS JOIN texts d ON d.id = detail CROSS JOIN texts e ON e.id = errors
    ORDER BY entrant, death)");
  for (const std::int64_t entrants = count_entrants(); row.step();) {
    if (static_cast<std::uint64_t>(row.integer(1)) >= death_names.size()) {
      refuse_damaged(fmt::format("match {}", row.integer(2)));
    }
    examples.push_back({checked_entrant(row, 0, entrants, "seats"),
                        static_cast<Death>(row.integer(1)), row.id<MatchId>(2), row.text(3),
                        row.text(4)});
  }
  return examples;
}

std::vector<RatingPoint> Database::rating_history() const {
  std::vector<RatingPoint> points;
  Statement row = connection_.prepare(
      "SELECT matches, entrant, unix_time, elo FROM rating_history ORDER BY matches, entrant");
  for (const std::int64_t entrants = count_entrants(); row.step();) {
    points.push_back({row.integer(0), checked_entrant(row, 1, entrants, "rating_history"),
                      row.integer(2), row.real(3)});
  }
  return points;
}

// A stretch at a time, because a table must not change under a query that reads it.
void Database::change_places(const std::function<void(MatchRecord&)>& reorder) const {
  constexpr int stretch = 4096;
  Statement update = connection_.prepare(
      "UPDATE seats SET place = ?1 WHERE match_id = ?2 AND seat = ?3 AND place != ?1");
  for (auto ids = match_ids({}, stretch); !ids.empty();
       ids = match_ids({ids.back() + 1}, stretch)) {
    std::vector<MatchRecord> matches;
    for_each_match(Detail::results, [&](const MatchRecord& match) { matches.push_back(match); },
                   {ids.front(), ids.back() + 1});
    for (MatchRecord& match : matches) {
      reorder(match);
      for (std::int64_t seat = 0; seat < std::ssize(match.seats); ++seat) {
        update.run(match.seats[seat].place, match.id, seat);
      }
    }
  }
}

}  // namespace snakeladder
