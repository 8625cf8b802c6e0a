#include "runner/match/contestant.hpp"

#include <sodium.h>

#include <bit>

namespace snakeladder {

std::uint32_t bot_seed(std::uint64_t match_seed, Seat seat, std::string_view name) {
  static_assert(std::endian::native == std::endian::little);
  const std::array<std::uint64_t, 2> key{match_seed, seat};
  std::uint64_t hash = 0;
  crypto_shorthash_siphash24(reinterpret_cast<unsigned char*>(&hash),
                             reinterpret_cast<const unsigned char*>(name.data()), name.size(),
                             reinterpret_cast<const unsigned char*>(key.data()));
  return static_cast<std::uint32_t>(hash >> 33U);
}

}  // namespace snakeladder
