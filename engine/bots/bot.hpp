#pragma once

#include <memory>
#include <optional>

#include "engine/game_view.hpp"

namespace snakeladder {

// A built-in player for one match.
//
// It must play the same from a parsed board as from the runner's own game. So it must not depend on
// the order of the other seats, nor on the numbers of the segments.
class Bot {
 public:
  Bot() = default;
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;
  virtual ~Bot() = default;

  // Called once a tick. `ferret` is null where the bot is not shown it.
  virtual Command decide(GameView game, Seat seat, const FerretPose* ferret) = 0;

  // The algorithm of its claims, for a bot that chooses one.
  virtual std::optional<Algorithm> algorithm() const { return std::nullopt; }
};

enum class Builtin : std::uint8_t { straight, random, greedy, flood, chaser, search };

constexpr std::array<std::string_view, 6> builtin_names{"straight", "random", "greedy",
                                                        "flood",    "chaser", "search"};

// This is part of every built-in bot's version. Raise it when one of them plays differently.
constexpr int builtin_revision = 1;

// This is in engine/bots/settings.hpp.
struct BuiltinSettings;

// Without `settings`, the bot has its usual ones.
std::unique_ptr<Bot> make_bot(Builtin kind, const Geometry& geometry, std::uint64_t seed,
                              const BuiltinSettings* settings = nullptr);

}  // namespace snakeladder
