#pragma once

#include <array>

namespace snakeladder {

// The parameters of the search. Gains and costs are counted in hundredths of a segment.
struct SearchSettings {
  // The search judges this many positions for a move in a fight, and fewer outside one.
  double nodes = 200;
  // There is a fight while the rival's head is within this many steps.
  double near = 13;
  // A snake's territory is the cells that it reaches first, within this many steps.
  double horizon = 10;
  // A larger territory is worth more, and an endless one would be worth this.
  double territory_gain = 190;
  // Each apple in the territory is worth this.
  double apple_gain = 9;
  // Each step to the nearest apple costs this.
  double step_cost = 5;
  // The longer snake gains this, since it wins when the heads meet.
  double lead_gain = 20;
  // A snake loses this if it does not fit into its territory, and no way out opens in time.
  double trap_cost = 1500;
  // A draw counts as being this far behind.
  double draw_cost = 200;
  // The greater this is, the more evenly the moves share the nodes.
  double curiosity = 500;
};

// Names one setting, and says which values it can take.
template <typename Settings>
struct NumberParam {
  const char* name;
  double Settings::*value;
  double least;
  double most;
};

constexpr std::array<NumberParam<SearchSettings>, 10> search_params{
    {{"nodes", &SearchSettings::nodes, 1, 20'000},
     {"near", &SearchSettings::near, 0, 512},
     {"horizon", &SearchSettings::horizon, 1, 64},
     {"territory_gain", &SearchSettings::territory_gain, -10'000, 10'000},
     {"apple_gain", &SearchSettings::apple_gain, -100, 100},
     {"step_cost", &SearchSettings::step_cost, -100, 100},
     {"lead_gain", &SearchSettings::lead_gain, -10'000, 10'000},
     {"trap_cost", &SearchSettings::trap_cost, -10'000, 10'000},
     {"draw_cost", &SearchSettings::draw_cost, -10'000, 10'000},
     {"curiosity", &SearchSettings::curiosity, 0, 100'000}}};

}  // namespace snakeladder
