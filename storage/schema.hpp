#pragma once

#include <array>

#include "storage/sqlite.hpp"

namespace snakeladder {

// This stands in the file's header, and spells "SNKL".
constexpr std::uint32_t application_id = 0x534e4b4c;
constexpr int format_version = 3;
// An older file has these, and a migration drops them.
constexpr std::array<std::string_view, 3> dropped_tables{"ferret_counts", "forfeit_notes",
                                                         "other_names"};

// Throws std::invalid_argument if the user of an older file has added something under a name that
// the present format takes.
void require_free_names(const SqliteConnection& connection, const std::string& file);

// Brings an empty or older file to format_version, in one transaction.
void migrate(const SqliteConnection& connection);

// Lets a connection read an older file as if it were of format_version, and changes nothing in it.
void present_as_current(const SqliteConnection& connection, std::int64_t version);

}  // namespace snakeladder
