#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/rules.hpp"

namespace snakeladder {

struct Limits {
  int move_ms = 100;
  int reserve_ms = 0;  // for each match; moves over move_ms draw on it
  int startup_ms = 5000;
  int memory_mb = 1024;
  int processes = 64;
  int build_ms = 300'000;
  int build_memory_mb = 4096;
  bool sandbox = true;
  // This is the speed of the machine for which the times are meant, if the config names one.
  std::optional<double> reference_speed{};
  // A slow machine stretches every time limit by this factor. The times above stay as the config
  // gives them, since they are stored and locked. runner/match/speed.hpp finds the factor.
  double slowdown = 1;

  // Gives a time limit as it holds on this machine.
  int scaled(int milliseconds) const {
    return static_cast<int>(std::lround(milliseconds * slowdown));
  }
};

// Whose stderr is stored with the match.
enum class KeepLogs : std::uint8_t { none, forfeits, losses, all };
constexpr std::array<std::string_view, 4> keep_logs_names{"none", "forfeits", "losses", "all"};

// These are the same for every match of a scenario.
struct MatchSettings {
  Rules rules;
  Limits limits;
  KeepLogs keep_logs = KeepLogs::forfeits;
};

}  // namespace snakeladder
