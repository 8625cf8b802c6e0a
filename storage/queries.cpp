#include <fmt/core.h>

#include "storage/database.hpp"

namespace snakeladder {
namespace {

SeatRecord read_seat(const Statement& row, Database::Detail detail) {
  SeatRecord seat{.entrant = row.integer(1), .place = row.small(2), .ferret_visits = row.small(3)};
  if (detail != Database::Detail::places) {
    seat.length = row.small(4);
    seat.peak_length = row.small(5);
    seat.apples = row.small(6);
    seat.kills = row.small(7);
    seat.sprints = row.small(8);
    seat.crossings = row.small(9);
    seat.death = row.small(10);
    seat.died_at = row.small(11);
    seat.cpu_us = row.integer(12);
  }
  return seat;
}

}  // namespace

std::int64_t Database::count_matches(std::int64_t first, std::int64_t end) const {
  if (first == 0 && end == id_limit) {
    return connection_.integer("SELECT count(*) FROM matches");
  }
  return connection_.integer("SELECT count(*) FROM matches WHERE id >= ? AND id < ?", first, end);
}

std::optional<std::int64_t> Database::last_match_id() const {
  const std::int64_t id = connection_.integer("SELECT coalesce(max(id), -1) FROM matches");
  return id < 0 ? std::nullopt : std::optional(id);
}

int Database::longest_match() const {
  return static_cast<int>(connection_.integer("SELECT coalesce(max(ticks), 0) FROM matches"));
}

std::vector<std::int64_t> Database::match_ids_from(std::int64_t first, int most) const {
  std::vector<std::int64_t> ids;
  Statement query = connection_.prepare("SELECT id FROM matches WHERE id >= ? ORDER BY id LIMIT ?");
  for (query.bind(first, most); query.step();) {
    ids.push_back(query.integer(0));
  }
  return ids;
}

// The tables are read side by side, which is faster than a join that seeks for every row.
void Database::for_each_match(Detail detail, const std::function<void(const MatchRecord&)>& visit,
                              std::int64_t first, std::int64_t end) const {
  Statement seats = connection_.prepare(fmt::format(
      "SELECT match_id, entrant, place, ferret_visits{} FROM seats "
      "WHERE match_id >= ? AND match_id < ? ORDER BY match_id, seat",
      detail == Detail::places
          ? ""
          : ", length, peak_length, apples, kills, sprints, crossings, death, died_at, cpu_us"));
  Statement matches =
      connection_.prepare("SELECT id, round, seed, ticks FROM matches WHERE id >= ? ORDER BY id");
  Statement replay = connection_.prepare("SELECT moves FROM replays WHERE match_id = ?");
  matches.bind(first);
  const std::int64_t entrants = connection_.integer("SELECT count(*) FROM entrants");
  const std::int64_t last_death = connection_.integer("SELECT max(id) FROM deaths");

  MatchRecord match;
  const auto refuse = [&] {
    throw std::invalid_argument(
        fmt::format("{}: the rows of match {} are damaged", path_.string(), match.id));
  };
  for (bool more = seats.bind(first, end).step(); more;) {
    match.id = seats.integer(0);
    match.seats.clear();
    for (; more && seats.integer(0) == match.id; more = seats.step()) {
      const SeatRecord& seat = match.seats.emplace_back(read_seat(seats, detail));
      if (seat.entrant < 0 || seat.entrant >= entrants || seat.death < 0 ||
          seat.death > last_death || seat.died_at < 0) {
        refuse();
      }
    }
    if (detail != Detail::places) {
      if (!matches.step() || matches.integer(0) != match.id) {
        refuse();
      }
      match.round = matches.integer(1);
      match.seed = matches.integer(2);
      match.ticks = matches.small(3);
    }
    if (detail == Detail::replays) {
      match.replay = replay.bind(match.id).step() ? replay.bytes(0) : "";
    }
    visit(match);
  }
}

MatchRecord Database::match(std::int64_t id) const {
  MatchRecord found;
  for_each_match(
      Detail::replays, [&](const MatchRecord& match) { found = match; }, id,
      std::min(id, id_limit) + 1);
  if (found.seats.empty()) {
    throw std::invalid_argument(fmt::format("{} holds no match {}", path_.string(), id));
  }
  return found;
}

std::vector<std::int64_t> Database::ferret_visits(int width, int height) const {
  std::vector<std::int64_t> visits(std::size_t(width) * height);
  Statement query = connection_.prepare(
      "SELECT y * ?1 + x, visits FROM ferret_counts WHERE x >= 0 AND x < ?1 AND y >= 0 AND y < ?2");
  for (query.bind(width, height); query.step();) {
    visits[query.integer(0)] = query.integer(1);
  }
  return visits;
}

std::vector<ForfeitNote> Database::forfeit_notes() const {
  std::vector<ForfeitNote> notes;
  Statement query = connection_.prepare(
      "SELECT entrant, death, match_id, how, errors FROM forfeit_notes ORDER BY entrant, death");
  while (query.step()) {
    notes.push_back(
        {query.integer(0), query.small(1), query.integer(2), query.text(3), query.text(4)});
  }
  return notes;
}

std::vector<RatingPoint> Database::rating_history() const {
  std::vector<RatingPoint> points;
  Statement query = connection_.prepare(
      "SELECT matches, entrant, unix_time, elo FROM rating_history ORDER BY matches, entrant");
  while (query.step()) {
    points.push_back({query.integer(0), query.integer(1), query.integer(2), query.real(3)});
  }
  return points;
}

// A stretch at a time, because a table must not change under a query that reads it.
void Database::change_places(const std::function<void(MatchRecord&)>& reorder) const {
  constexpr int stretch = 4096;
  Statement update = connection_.prepare(
      "UPDATE seats SET place = ?1 WHERE match_id = ?2 AND seat = ?3 AND place != ?1");
  for (auto ids = match_ids_from(0, stretch); !ids.empty();
       ids = match_ids_from(ids.back() + 1, stretch)) {
    std::vector<MatchRecord> matches;
    for_each_match(
        Detail::results, [&](const MatchRecord& match) { matches.push_back(match); }, ids.front(),
        ids.back() + 1);
    for (MatchRecord& match : matches) {
      reorder(match);
      for (std::int64_t seat = 0; seat < std::ssize(match.seats); ++seat) {
        update.run(match.seats[seat].place, match.id, seat);
      }
    }
  }
}

}  // namespace snakeladder
