#pragma once

#include "storage/sqlite.hpp"

namespace snakeladder {

// "SNKL", in the file's header.
constexpr std::uint32_t application_id = 0x534e4b4c;
constexpr int format_version = 2;

// Brings an empty or older file to format_version, in one transaction.
void migrate(const SqliteConnection& connection);

// Lets a connection read an older file as if it were of format_version, and changes nothing in it.
void present_as_current(const SqliteConnection& connection, std::int64_t version);

}  // namespace snakeladder
