#include "runner/analysis/tournament_label.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "runner/base/hash.hpp"
#include "storage/database.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t digits_in_label = 12;

}  // namespace

std::string tournament_label(const Database& database) {
  // Equal copies differ only in being two files.
  struct stat file {};
  stat(database.path().c_str(), &file);
  std::string state = fmt::format("{} {} {}", file.st_dev, file.st_ino, database.count_matches());

  // One file may hold different databases in turn. Their calls started at different times.
  bool has_untimed_call = false;
  for (const Call& call : database.calls()) {
    state += fmt::format(" {}", call.started_ms);
    has_untimed_call = has_untimed_call || call.started_ms == 0;
  }
  // Format 1 has no such times, so its results must tell it apart.
  if (has_untimed_call) {
    std::uint64_t digest = 0;
    database.for_each_match(Database::Detail::results, [&](const MatchRecord& match) {
      for (const SeatRecord& seat : match.seats) {
        digest +=
            hash_as_number(fmt::format("{} {} {} {} {} {}", number(match.id), match.ticks,
                                       number(seat.entrant), seat.place, seat.length, seat.cpu_us));
      }
    });
    state += fmt::format(" {}", digest);
    for (const Entrant& entrant : database.entrants()) {
      state += ' ' + entrant.name + '@' + entrant.version;
    }
  }
  return fmt::format("{}#{}", database.path().filename().string(),
                     hash_of_text(state).substr(0, digits_in_label));
}

std::string match_hash(const MatchRecord& match, std::span<const Entrant> entrants) {
  // The time tells two playings apart. Format 1 has none, so the seats' figures must.
  std::string text = fmt::format("{} {} {}", number(match.id), match.ended_ms, match.ticks);
  for (const SeatRecord& seat : match.seats) {
    fmt::format_to(std::back_inserter(text), " {} {} {}", entrants[index(seat.entrant)].version,
                   seat.length, seat.cpu_us);
  }
  return hash_of_text(text).substr(0, digits_in_label);
}

}  // namespace snakeladder
