#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "engine/types.hpp"
#include "runner/values/ids.hpp"

namespace snakeladder {

// A source is a machine, or a file of a merge. ForfeitRates compares the sources of a merge, and
// ForfeitWatch compares machines during play. This file holds what the two share.

// All the tests of one merge, or of one call that plays, share this chance of a false alarm.
constexpr double false_alarm_chance = 1e-4;
// No two machines are quite alike, and enough matches would prove it. So a smaller gap between two
// shares of forfeits is let pass.
constexpr double least_gap_in_forfeits = 0.02;

struct ForfeitShare {
  std::int64_t forfeited = 0;
  std::int64_t played = 0;

  double share() const { return double(forfeited) / double(played); }
  ForfeitShare operator+(ForfeitShare other) const {
    return {forfeited + other.forfeited, played + other.played};
  }
  ForfeitShare operator-(ForfeitShare other) const {
    return {forfeited - other.forfeited, played - other.played};
  }
};

// A source in which bots forfeit at another rate than in the rest.
struct ForfeitOutlier {
  std::size_t source;
  std::optional<EntrantId> entrant;  // nothing for all bots together
  Death cause;
  ForfeitShare own;
  ForfeitShare others;
  std::string_view unit;  // what was counted, in the plural

  bool has_more() const { return own.share() > others.share(); }
  // Gives a text such as "ann forfeited by timeout in 9 of 10 groups there, and in 0 of 10
  // elsewhere".
  std::string describe(const std::function<std::string(EntrantId)>& name_of) const;
};

}  // namespace snakeladder
