#pragma once

#include "engine/search/settings.hpp"

namespace snakeladder {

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

// A built-in bot reads only its own part of these.
struct BuiltinSettings {
  FloodSettings flood;
  SearchSettings search;
};

}  // namespace snakeladder
