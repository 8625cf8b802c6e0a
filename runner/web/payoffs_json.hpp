#pragma once

#include <string>

#include "runner/analysis/payoffs.hpp"

namespace snakeladder {

// Gives the page's payoffs, in the form that page/types.js describes. Bots are given by their
// numbers, and a large design is cut, so the size does not grow with the names or the lineups.
std::string payoffs_json(const Payoffs& payoffs);

}  // namespace snakeladder
