#pragma once

#include "storage/sqlite.hpp"

namespace snakeladder {

// "SNKL", in the file's header.
constexpr std::uint32_t application_id = 0x534e4b4c;
constexpr int format_version = 1;

// Brings an empty or older file to format_version, in one transaction.
void migrate(const SqliteConnection& connection);

}  // namespace snakeladder
