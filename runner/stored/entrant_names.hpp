#pragma once

#include <span>

#include "storage/records.hpp"

namespace snakeladder {

// Greater for a newer version of a bot. Of two that are listed, as in a sequential test, the first
// is the newer.
inline std::pair<bool, std::int64_t> recency_of(const Entrant& entrant) {
  return {entrant.listed, entrant.listed ? -number(entrant.id) : entrant.listed_order};
}

// The entrants that NAME, NAME@VERSION or NAME@prev stands for, the current one first. Throws
// std::invalid_argument if there is none.
std::vector<EntrantId> entrants_named(const Registry& registry, std::string_view word,
                                      std::string_view source);

}  // namespace snakeladder
