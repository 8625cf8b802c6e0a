#pragma once

#include <span>
#include <string>

#include "storage/records.hpp"

namespace snakeladder {

class Database;

// These two give the columns by which joined exports are told apart. Neither is made from the seed
// or from a path.

// Gives NAME#HASH. NAME is the file's name without its folder, and no two databases share HASH.
std::string tournament_label(const Database& database);

// Gives a hash that stays with one playing of a match, whichever database it is copied or merged
// into. Exports of different releases are joined, so the hashed text must not change.
std::string match_hash(const MatchRecord& match, std::span<const Entrant> entrants);

}  // namespace snakeladder
