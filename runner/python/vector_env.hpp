#pragma once

#include <tbb/task_arena.h>

#include <optional>

#include "runner/python/canvas.hpp"

namespace snakeladder {

// What a seat is paid in a tick, for each of these things.
struct RewardWeights {
  // The outcome runs from -1 for the last place to 1 for the first. It is paid when the snake dies,
  // or else when the game ends.
  double outcome = 1;
  double death = 0;
  double apples = 0;
  double length = 0;
  double kills = 0;
  double ferret_visits = 0;
};

struct EnvSettings {
  Rules rules;
  Seat players = 2;
  std::size_t games = 1;
  int view = 1;
  int threads = 1;
  bool restarts = true;  // Whether a game that ends starts again at once.
  RewardWeights rewards{};
  RankBy rank_by{};  // Survival must come first, so that a dead snake's place is final.
};

// Many games that take their ticks together. It knows nothing of Python, and serves one caller at a
// time. Each game draws its seeds from a stream of its own, so threads cannot change a result.
//
// The caller owns all arrays. They are in the order game, seat, row, column.
class VectorEnv {
 public:
  // Throws std::invalid_argument if the games would need too much memory.
  VectorEnv(EnvSettings settings, std::uint64_t seed);

  const EnvSettings& settings() const { return settings_; }
  const Game& game(std::size_t number) const { return tables_[number].game; }

  // Starts all games afresh. Without a seed, the first call gives the games of the constructor's
  // seed, and later calls give new ones.
  void reset(std::optional<std::uint64_t> seed, std::uint8_t* views);
  // Each action is an index into command_letters.
  void step(const std::uint8_t* actions, std::uint8_t* views, float* rewards, bool* done);
  void write_alive(bool* alive) const;

 private:
  struct EnvTable {
    Random seeds;
    Game game;
    Canvas canvas;
    std::array<Order, max_seats> orders{};  // They are kept so that no tick need clear them.
  };

  // Calls change(table, number) for each table, and then writes that table's views.
  template <typename Change>
  void change_tables(std::uint8_t* views, Change change);
  void restart(EnvTable& table) const;
  void play_tick(EnvTable& table, const std::uint8_t* actions, float* rewards) const;
  void pay_outcomes(const Game& game, SeatSet finished, float* rewards) const;
  double worth(const Score& score) const;

  EnvSettings settings_;
  std::optional<std::uint64_t> first_seed_;  // It is kept until the first reset or step.
  std::vector<EnvTable> tables_;
  std::optional<tbb::task_arena> arena_;  // There is none for one thread.
};

}  // namespace snakeladder
