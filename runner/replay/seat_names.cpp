#include "runner/replay/seat_names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace snakeladder {

std::vector<std::string> seat_names(std::span<const Entrant> seated) {
  std::vector<std::string> names;
  for (const Entrant& entrant : seated) {
    const bool meets_other_version = std::ranges::any_of(seated, [&](const Entrant& other) {
      return other.name == entrant.name && other.version != entrant.version;
    });
    names.push_back(meets_other_version ? entrant.name + '@' + entrant.version : entrant.name);
  }
  return names;
}

std::vector<std::string> seat_names(const MatchRecord& match, const Database& database) {
  const std::vector<Entrant> entrants = database.entrants();
  std::vector<Entrant> seated;
  for (const SeatRecord& seat : match.seats) {
    seated.push_back(entrants[index(seat.entrant)]);
  }
  return seat_names(seated);
}

std::vector<std::string> distinct_seat_names(const MatchRecord& match, const Database& database) {
  std::vector<std::string> names = seat_names(match, database);
  for (Seat seat = 0; seat < names.size(); ++seat) {
    if (std::ranges::count(match.seats, match.seats[seat].entrant, &SeatRecord::entrant) > 1) {
      names[seat] += fmt::format(" (seat {})", seat);
    }
  }
  return names;
}

}  // namespace snakeladder
