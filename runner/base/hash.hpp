#pragma once

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// BLAKE2b-256, in hex.
std::string hash_of_text(std::string_view text);
std::string hash_of_file(const fs::path& file);

// The first eight bytes of the same hash, little-endian.
std::uint64_t hash_as_number(std::string_view text);

}  // namespace snakeladder
