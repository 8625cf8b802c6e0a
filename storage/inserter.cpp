#include "storage/inserter.hpp"

#include <utility>

namespace snakeladder {

Inserter::Inserter(const Database& database, int width, int height)
    : width_(width),
      match_(database.connection().prepare("INSERT INTO matches VALUES (?, ?, ?, ?, ?)")),
      replay_(database.connection().prepare("INSERT INTO replays VALUES (?, ?)")),
      seat_(database.connection().prepare(
          "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      note_(database.connection().prepare(
          "INSERT INTO forfeit_notes VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE "
          "SET match_id = ?3, how = ?4, errors = ?5 WHERE ?3 > match_id")),
      rating_(database.connection().prepare(
          "INSERT OR REPLACE INTO rating_history VALUES (?, ?, ?, ?)")),
      ferret_(database.connection().prepare("INSERT INTO ferret_counts VALUES (?1, ?2, ?3) "
                                            "ON CONFLICT DO UPDATE SET visits = visits + ?3")),
      visits_(std::size_t(width) * height) {}

void Inserter::add(const MatchRecord& match) {
  match_.run(match.id, match.group(), match.round, match.seed, match.ticks);
  replay_.run(match.id, Blob{match.replay});
  int number = 0;
  for (const SeatRecord& seat : match.seats) {
    seat_.run(match.id, number++, seat.entrant, seat.place, seat.length, seat.peak_length,
              seat.apples, seat.kills, seat.ferret_visits, seat.sprints, seat.crossings, seat.death,
              seat.died_at, seat.cpu_us);
  }
  for (const int cell : match.ferret_trail) {
    ++visits_[cell];
  }
  for (const ForfeitNote& note : match.forfeits) {
    add(note);
  }
}

void Inserter::add(const ForfeitNote& note) {
  note_.run(note.entrant, note.death, note.match_id, note.how, note.errors);
}

void Inserter::add(const RatingPoint& point) {
  rating_.run(point.matches, point.entrant, point.unix_time, point.elo);
}

void Inserter::add_ferret_visits(int cell, std::int64_t visits) { visits_[cell] += visits; }

void Inserter::write_ferret_visits() {
  for (int cell = 0; cell < std::ssize(visits_); ++cell) {
    if (visits_[cell] != 0) {
      ferret_.run(cell / width_, cell % width_, std::exchange(visits_[cell], 0));
    }
  }
}

}  // namespace snakeladder
