#pragma once

#include <functional>

#include "storage/records.hpp"

namespace snakeladder {

// Gives a key that is greater for a newer version of a bot. Of two that are listed, as in a
// sequential test, the first is the newer.
inline std::pair<bool, std::int64_t> recency_of(const Entrant& entrant) {
  return {entrant.listed, entrant.listed ? -number(entrant.id) : entrant.listed_order};
}

// Takes NAME@prev or NAME@git/REF, and gives the version that a command that plays would take it
// for at this moment. It gives an empty text if there is none, or if that cannot be known. If git
// cannot give the revision, it throws std::invalid_argument.
using VersionInStore = std::function<std::string(const std::string& word)>;

// Gives the entrants that NAME, NAME@VERSION, NAME@prev or NAME@git/REF stands for, the current one
// first. Throws std::invalid_argument if there is none, or if the registry and the store disagree
// on NAME@prev.
std::vector<EntrantId> entrants_named(const Registry& registry, std::string_view word,
                                      std::string_view source,
                                      const VersionInStore& version_in_store = {});

}  // namespace snakeladder
