#include "runner/analysis/tournament_label.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "runner/base/hash.hpp"
#include "storage/database.hpp"

namespace snakeladder {

std::string tournament_label(const Database& database) {
  // Equal copies differ only in being two files.
  struct stat file {};
  stat(database.path().c_str(), &file);
  std::string state = fmt::format("{} {} {}", file.st_dev, file.st_ino, database.count_matches());

  // One file may hold different databases in turn. Their calls started at different times.
  std::optional<std::int64_t> first_start;
  for (const Call& call : database.calls()) {
    state += fmt::format(" {}", call.started_ms);
    first_start = std::min(first_start.value_or(call.started_ms), call.started_ms);
  }
  // Format 1 has no such times, so its results must tell it apart.
  if (first_start == 0) {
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
  const std::string origin = std::to_string(first_start.value_or(0));
  return fmt::format("{}#{}-{}", database.path().filename().string(),
                     hash_of_text(origin).substr(0, label_origin_digits),
                     hash_of_text(state).substr(0, label_state_digits));
}

}  // namespace snakeladder
