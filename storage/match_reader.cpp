#include "storage/match_reader.hpp"

#include <fmt/format.h>

#include "storage/seat_ends.hpp"

namespace snakeladder {

MatchReader::Rows::Rows(const Database& database, std::string_view sql, MatchRange range)
    : row(database.connection().prepare(
          fmt::format("{} WHERE match_id >= ? AND match_id < ? ORDER BY match_id, seat", sql))),
      has_more(row.bind(range.first, range.end).step()) {}

MatchReader::MatchReader(const Database& database, Database::Detail detail, MatchRange range,
                         EntrantLookup entrants)
    : database_(database),
      detail_(detail),
      ends_from_(source_of_ends(database, detail)),
      entrants_(std::move(entrants)),
      stride_(database.stride()),
      scenarios_(database.scenarios()),
      matches_(database.connection().prepare(
          "SELECT id, group_id, scenario, round, seed, ticks, ended_ms, call FROM matches "
          "WHERE id >= ? AND id < ? ORDER BY id")),
      seats_(database,
             fmt::format(
                 "SELECT match_id, entrant, place, ferret_visits, death{}{} FROM seats",
                 detail == Database::Detail::places
                     ? ""
                     : ", length, peak_length, apples, kills, sprints, crossings, died_at, cpu_us",
                 ends_from_ == EndsFrom::columns ? ", killer, algorithm" : ""),
             range),
      metrics_(database,
               "SELECT match_id, seat, n.name, count, mean, min, max, last FROM seat_metrics f "
               "CROSS JOIN metric_names n ON n.id = f.name",
               range),
      trial_params_(database, "SELECT match_id, seat, params FROM trial_params", range),
      replay_(database.connection().prepare("SELECT moves FROM replays WHERE match_id = ?")),
      forfeits_(database.connection().prepare(
          "SELECT seat, reason, figure, figure_limit, worked_us, slept_us, d.text, e.text "
          "FROM forfeit_evidence CROSS JOIN texts d ON d.id = detail "
          "CROSS JOIN texts e ON e.id = errors WHERE match_id = ? ORDER BY seat")),
      logs_(database.connection().prepare(
          "SELECT seat, text FROM logs CROSS JOIN texts ON texts.id = log WHERE match_id = ? "
          "ORDER BY seat")) {
  matches_.bind(range.first, range.end);
}

MatchReader::EndsFrom MatchReader::source_of_ends(const Database& database,
                                                  Database::Detail detail) {
  if (detail != Database::Detail::ends && detail != Database::Detail::everything) {
    return EndsFrom::nowhere;
  }
  const std::int64_t format = database.connection().integer("PRAGMA user_version");
  return format >= first_format_with_seat_ends ? EndsFrom::columns : EndsFrom::replay;
}

bool MatchReader::next(MatchRecord& match) {
  if (!matches_.step()) {
    if (seats_.has_more) {
      refuse(seats_.row.id<MatchId>(0));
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

  seats_.for_each_of(match.id, [&](const Statement& row) {
    read_seat(match, row);
    if (ends_from_ == EndsFrom::columns) {
      match.seats.back().end = stored_end(match, row);
    }
  });
  const bool fits_scenario = index(match.scenario) < scenarios_.size() &&
                             std::ssize(match.seats) == scenarios_[index(match.scenario)].players;
  const bool id_fits_group = index(match.group) <= index(match.id) / stride_ &&
                             index(match.id) - index(match.group) * stride_ < match.seats.size();
  if (!fits_scenario || !id_fits_group || match.ticks < 0 || match.ticks > max_ticks_limit) {
    refuse(match.id);
  }
  if (detail_ >= Database::Detail::results) {
    read_figures(match);
  }
  if (detail_ >= Database::Detail::replays || ends_from_ == EndsFrom::replay) {
    match.replay = replay_.bind(match.id).step() ? replay_.bytes(0) : "";
  }
  if (ends_from_ == EndsFrom::replay) {
    find_ends(match);
  }
  if (detail_ == Database::Detail::everything) {
    read_texts(match);
  }
  return true;
}

void MatchReader::refuse(MatchId id) const {
  database_.refuse_damaged(fmt::format("match {}", number(id)));
}

Seat MatchReader::seat_in(const MatchRecord& match, const Statement& row, int column) const {
  const auto seat = static_cast<Seat>(row.integer(column));
  if (seat >= match.seats.size()) {
    refuse(match.id);
  }
  return seat;
}

void MatchReader::read_seat(MatchRecord& match, const Statement& row) const {
  SeatRecord seat;
  const std::optional<EntrantId> entrant = entrants_.find(row.id<EntrantId>(1));
  seat.entrant = entrant.value_or(EntrantId());
  seat.place = row.small(2);
  seat.ferret_visits = row.small(3);
  const auto death = static_cast<std::uint64_t>(row.integer(4));
  seat.death = static_cast<Death>(death);
  if (detail_ != Database::Detail::places) {
    seat.length = row.small(5);
    seat.peak_length = row.small(6);
    seat.apples = row.small(7);
    seat.kills = row.small(8);
    seat.sprints = row.small(9);
    seat.crossings = row.small(10);
    seat.died_at = row.small(11);
    seat.cpu_us = row.integer(12);
  }
  if (!entrant || death >= death_names.size() || seat.died_at < 0 || seat.died_at > match.ticks) {
    refuse(match.id);
  }
  match.seats.push_back(seat);
}

SeatEnd MatchReader::stored_end(const MatchRecord& match, const Statement& row) const {
  const auto checked = [&](int column, std::int64_t choices) {
    const std::int64_t value = row.integer(column);
    if (value < 0 || value >= choices) {
      refuse(match.id);
    }
    return value;
  };
  const bool has_scenario = index(match.scenario) < scenarios_.size();
  const int players = has_scenario ? scenarios_[index(match.scenario)].players : 0;
  SeatEnd end;
  if (!row.is_null(13)) {
    end.killer = static_cast<std::uint8_t>(checked(13, players));
  }
  if (!row.is_null(14)) {
    end.algorithm = static_cast<Algorithm>(checked(14, std::ssize(algorithm_names)));
  }
  return end;
}

void MatchReader::find_ends(MatchRecord& match) const {
  const std::vector<SeatEnd> ends = seat_ends_by_replay(
      scenarios_[index(match.scenario)].rules, match.seats.size(), match.seed, match.replay);
  for (Seat seat = 0; seat < ends.size(); ++seat) {
    match.seats[seat].end = ends[seat];
  }
}

void MatchReader::read_figures(MatchRecord& match) {
  match.metrics.clear();
  metrics_.for_each_of(match.id, [&](const Statement& row) {
    match.metrics.push_back(
        {{row.text(2), row.integer(3), row.real(4), row.real(5), row.real(6), row.real(7)},
         seat_in(match, row, 1)});
  });
  match.trial_params.clear();
  trial_params_.for_each_of(match.id, [&](const Statement& row) {
    match.trial_params.push_back({seat_in(match, row, 1), row.text(2)});
  });
}

void MatchReader::read_texts(MatchRecord& match) {
  match.logs.clear();
  for (Statement& row = logs_.bind(match.id); row.step();) {
    match.logs.push_back({seat_in(match, row, 0), row.text(1)});
  }
  match.forfeits.clear();
  if (!has_forfeit(match)) {
    return;
  }
  for (Statement& row = forfeits_.bind(match.id); row.step();) {
    const Forfeit forfeit{static_cast<ForfeitReason>(row.integer(1)), row.integer(2),
                          row.integer(3), row.integer(4), row.integer(5)};
    match.forfeits.push_back({seat_in(match, row, 0), forfeit, row.text(6), row.text(7)});
  }
}

}  // namespace snakeladder
