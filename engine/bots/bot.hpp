#pragma once

#include <memory>
#include <optional>

#include "engine/game.hpp"

namespace snakeladder {

// A built-in player for one match.
//
// It must play the same from a parsed board as from the runner's own game. So it may use only
// what a picture shows, never the order of the other seats, nor a Player's command, debt or
// score, nor the game's own ferret or tick count.
class Bot {
 public:
  Bot() = default;
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;
  virtual ~Bot() = default;

  // Called once a tick. `ferret` is null where the bot is not shown it.
  virtual Command decide(const Game& game, Seat seat, const FerretPose* ferret) = 0;

  // The algorithm of its claims, for a bot that chooses one.
  virtual std::optional<Algorithm> algorithm() const { return std::nullopt; }
};

enum class Builtin : std::uint8_t { straight, random, greedy, flood, chaser };

constexpr std::array<std::string_view, 5> builtin_names{"straight", "random", "greedy", "flood",
                                                        "chaser"};

// This is part of every built-in bot's version. Raise it when one of them plays differently.
constexpr int builtin_revision = 1;

// The parameters of `flood`. Costs and gains are counted in steps to an apple.
struct FloodSettings {
  bool sprint = true;
  double room = 2;  // the free cells that it wants within reach, in its own lengths
  double contested_cost = 2000;
  double tail_cost = 1500;
  double sprint_cost = 4;
  double cut_off_gain = 30;
  double apple_gain = 3;
};

std::unique_ptr<Bot> make_bot(Builtin kind, const Geometry& geometry, std::uint64_t seed,
                              const FloodSettings& flood = {});

}  // namespace snakeladder
