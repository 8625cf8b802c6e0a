#pragma once

#include "engine/bots/bot.hpp"

namespace snakeladder {

// In the open a ferret that follows left walls goes round eight cells for good. This bot claims
// them, and then patrols close by, renewing its claims now and then.
class ChaserBot final : public Bot {
 public:
  ChaserBot(const Geometry& geometry, std::uint64_t seed)
      : random_(seed), open_board_(geometry), claimed_at_(geometry.cell_limit(), 0) {}

  Command decide(GameView game, Seat seat, const FerretPose* ferret) override;
  std::optional<Algorithm> algorithm() const override { return Algorithm::left_wall; }

 private:
  int distance_to_goal(GameView game, const FerretPose* ferret, Cell from) const;

  Random random_;
  Bitboard open_board_;
  std::vector<int> claimed_at_;  // the last of its own moves that entered each cell, or 0
  int moves_ = 0;
};

}  // namespace snakeladder
