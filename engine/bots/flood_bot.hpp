#pragma once

#include "engine/bots/bot.hpp"
#include "engine/bots/senses.hpp"
#include "engine/bots/settings.hpp"
#include "engine/flood.hpp"

namespace snakeladder {

// Goes for apples, but first keeps room to live in. It sprints to get past a contested cell or to
// cut in ahead of another head.
class FloodBot final : public Bot {
 public:
  FloodBot(const Geometry& geometry, std::uint64_t seed, const FloodSettings& settings)
      : settings_(settings), flood_(geometry), random_(seed) {}

  Command decide(GameView game, Seat seat, const FerretPose* ferret) override;

 private:
  int room_at(GameView game, Cell cell);
  double worth_of(GameView game, Seat seat, const Prospect& prospect);

  FloodSettings settings_;
  Flood flood_;
  Random random_;
  // This is the size of the region that flood_ last filled, or 0 if that fill cannot be used again.
  int last_room_ = 0;
  bool owes_segment_ = false;
};

}  // namespace snakeladder
