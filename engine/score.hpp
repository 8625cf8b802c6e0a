#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/types.hpp"

namespace snakeladder {

// One snake's record. The tick that kills it adds nothing to it but kills.
struct Score {
  int length = 0;
  int peak_length = 0;
  int apples = 0;
  int kills = 0;
  int ferret_visits = 0;
  int sprints = 0;    // ticks in which it sprinted
  int crossings = 0;  // own segments that its head passed over
  int died_at = 0;    // 0 while alive
  Death death = Death::none;

  bool operator==(const Score&) const = default;
};

enum class RankKey : std::uint8_t { survival, length, peak_length, apples, kills, ferret_visits };

constexpr std::array<std::string_view, 6> rank_key_names{"survival", "length", "peak_length",
                                                         "apples",   "kills",  "ferret_visits"};

using RankBy = std::vector<RankKey>;

// Gives the position in `rank_by` of the first key in which two scores differ. If they are equal in
// all keys, it gives the size of `rank_by`.
std::size_t deciding_key(const Score& one, const Score& other, const RankBy& rank_by);

// The place of one seat, from 1. Equal snakes share a place: 1, 1, 3.
int place_of(Seat seat, std::span<const Score> scores, const RankBy& rank_by);

}  // namespace snakeladder
