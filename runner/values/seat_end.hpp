#pragma once

#include <optional>

#include "engine/game.hpp"

namespace snakeladder {

// What the end of a game says of one seat, beyond its score.
struct SeatEnd {
  // This is the seat that got a kill for its death.
  std::optional<std::uint8_t> killer{};
  // This is the ferret's algorithm that went with its last move. There is none if it never moved.
  std::optional<Algorithm> algorithm{};

  static SeatEnd of(const Player& player) {
    const Score& score = player.score;
    SeatEnd end;
    if (score.death == Death::collision && std::has_single_bit(player.crash.others)) {
      end.killer = static_cast<std::uint8_t>(std::countr_zero(player.crash.others));
    }
    if (!is_forfeit(score.death) || score.died_at > 1) {
      end.algorithm = player.algorithm;
    }
    return end;
  }

  bool operator==(const SeatEnd&) const = default;
};

}  // namespace snakeladder
