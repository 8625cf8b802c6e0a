#include "storage/inserter.hpp"

#include <utility>

#include "engine/random.hpp"

namespace snakeladder {
namespace {

// Stored, so it is not std::hash, which may differ between builds.
std::int64_t hash_for_lookup(std::string_view text) {
  std::uint64_t hash = text.size();
  for (const char byte : text) {
    hash = scramble(hash + static_cast<unsigned char>(byte));
  }
  return static_cast<std::int64_t>(hash >> 17U);
}

}  // namespace

Inserter::Inserter(const Database& database)
    : scenarios_(database.scenarios()),
      match_(database.connection().prepare("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?)")),
      replay_(database.connection().prepare("INSERT INTO replays VALUES (?, ?)")),
      seat_(database.connection().prepare(
          "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      forfeit_(database.connection().prepare(
          "INSERT INTO forfeit_evidence VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      find_text_(database.connection().prepare("SELECT id FROM texts WHERE hash = ? AND text = ?")),
      text_(database.connection().prepare(
          "INSERT INTO texts(hash, text) VALUES (?, ?) RETURNING id")),
      rating_(database.connection().prepare(
          "INSERT OR REPLACE INTO rating_history VALUES (?, ?, ?, ?)")),
      ferret_(database.connection().prepare("INSERT INTO ferret_steps VALUES (?1, ?2, ?3, ?4) "
                                            "ON CONFLICT DO UPDATE SET visits = visits + ?4")) {
  for (const Scenario& scenario : scenarios_) {
    visits_.emplace_back(std::size_t(scenario.rules.width) * scenario.rules.height);
  }
}

void Inserter::add(const MatchRecord& match) {
  match_.run(match.id, match.group, match.round, match.seed, match.ticks, match.scenario,
             match.ended_ms, match.call);
  replay_.run(match.id, Blob{match.replay});
  int position = 0;
  for (const SeatRecord& seat : match.seats) {
    seat_.run(match.id, position++, seat.entrant, seat.place, seat.length, seat.peak_length,
              seat.apples, seat.kills, seat.ferret_visits, seat.sprints, seat.crossings,
              static_cast<int>(seat.death), seat.died_at, seat.cpu_us);
  }
  std::vector<std::int64_t>& visits = visits_[index(match.scenario)];
  for (const int cell : match.ferret_trail) {
    ++visits[cell];
  }
  for (const auto& [seat, forfeit, detail, errors] : match.forfeits) {
    const std::int64_t detail_id = text_id(detail);
    forfeit_.run(match.id, static_cast<int>(seat), static_cast<int>(forfeit.reason), forfeit.figure,
                 forfeit.limit, forfeit.worked_us, forfeit.slept_us, detail_id, text_id(errors));
  }
}

std::int64_t Inserter::text_id(const std::string& text) {
  const std::int64_t hash = hash_for_lookup(text);
  const auto id_from = [&](Statement& statement) {
    std::optional<std::int64_t> id;
    for (statement.bind(hash, text); statement.step();) {
      id = statement.integer(0);
    }
    return id;
  };
  const auto known = id_from(find_text_);
  return known ? *known : id_from(text_).value();
}

void Inserter::add(const RatingPoint& point) {
  rating_.run(point.matches, point.entrant, point.unix_time, point.elo);
}

void Inserter::add_ferret_visits(ScenarioId scenario, int cell, std::int64_t visits) {
  visits_[index(scenario)][cell] += visits;
}

void Inserter::write_ferret_visits() {
  for (const Scenario& scenario : scenarios_) {
    std::vector<std::int64_t>& visits = visits_[index(scenario.id)];
    const int width = scenario.rules.width;
    for (int cell = 0; cell < std::ssize(visits); ++cell) {
      if (visits[cell] != 0) {
        ferret_.run(scenario.id, cell / width, cell % width, std::exchange(visits[cell], 0));
      }
    }
  }
}

}  // namespace snakeladder
