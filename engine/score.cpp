#include "engine/score.hpp"

#include <algorithm>
#include <limits>

namespace snakeladder {
namespace {

int value(const Score& score, RankKey key) {
  switch (key) {
    case RankKey::survival:
      return score.death == Death::none ? std::numeric_limits<int>::max() : score.died_at;
    case RankKey::length: return score.length;
    case RankKey::peak_length: return score.peak_length;
    case RankKey::apples: return score.apples;
    case RankKey::kills: return score.kills;
    case RankKey::ferret_visits: return score.ferret_visits;
  }
  return 0;
}

}  // namespace

std::size_t deciding_key(const Score& one, const Score& other, const RankBy& rank_by) {
  return std::ranges::find_if(rank_by,
                              [&](RankKey key) { return value(one, key) != value(other, key); }) -
         rank_by.begin();
}

int place_of(Seat seat, std::span<const Score> scores, const RankBy& rank_by) {
  const auto is_ahead = [&](const Score& other) {
    for (const RankKey key : rank_by) {
      if (value(other, key) != value(scores[seat], key)) {
        return value(other, key) > value(scores[seat], key);
      }
    }
    return false;
  };
  return 1 + static_cast<int>(std::ranges::count_if(scores, is_ahead));
}

}  // namespace snakeladder
