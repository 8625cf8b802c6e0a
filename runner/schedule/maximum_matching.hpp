#pragma once

#include <cstddef>
#include <functional>

namespace snakeladder {

// Gives the most pairs that can be made of `count` things, if each thing is in at most one pair.
std::size_t most_pairs(std::size_t count,
                       const std::function<bool(std::size_t, std::size_t)>& can_pair);

}  // namespace snakeladder
