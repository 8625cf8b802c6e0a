#pragma once

#include "runner/cli/starters.hpp"
#include "runner/config/config.hpp"

namespace snakeladder {

// Gives the files of a kit, with which authors practise for this contest. Its config is written
// afresh from the values that are meant to be known, so no other key or comment can slip into it.
std::vector<NewFile> kit_for(const Config& contest);

}  // namespace snakeladder
