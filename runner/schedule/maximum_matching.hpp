#pragma once

#include <cstddef>
#include <functional>

namespace snakeladder {

// The most pairs that can be made of `count` things, each in at most one.
std::size_t most_pairs(std::size_t count,
                       const std::function<bool(std::size_t, std::size_t)>& can_pair);

}  // namespace snakeladder
