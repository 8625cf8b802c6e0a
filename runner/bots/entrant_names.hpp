#pragma once

#include <span>

#include "storage/records.hpp"

namespace snakeladder {

// The entrants that NAME, NAME@VERSION or NAME@prev stands for, the current one first. Throws
// std::invalid_argument if there is none.
std::vector<EntrantId> entrants_named(std::span<const Entrant> entrants, std::string_view word,
                                      std::string_view source);

}  // namespace snakeladder
