#pragma once

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// These return BLAKE2b-256 in hex.
std::string hash_of_text(std::string_view text);
std::string hash_of_file(const fs::path& file);

// Reads the first eight bytes of the same hash as a little-endian number.
std::uint64_t hash_as_number(std::string_view text);

}  // namespace snakeladder
