#include <fmt/format.h>

#include <algorithm>

#include "storage/database.hpp"
#include "storage/schema.hpp"

namespace snakeladder {
namespace {

void copy_rows(const std::string& table, const SqliteConnection& from, const SqliteConnection& to) {
  // Generated columns are not among these.
  Statement parts = to.prepare(
      R"(SELECT printf('"%w"', ?1), group_concat(printf('"%w"', name)), group_concat('?') )"
      "FROM pragma_table_info(?1)");
  parts.bind(table).step();
  Statement insert = to.prepare(fmt::format("INSERT INTO {}({}) VALUES ({})", parts.bytes(0),
                                            parts.bytes(1), parts.bytes(2)));
  for (Statement row =
           from.prepare(fmt::format("SELECT {} FROM main.{}", parts.bytes(1), parts.bytes(0)));
       row.step();) {
    insert.run_with_row_of(row);
  }
}

}  // namespace

void Database::copy_additions_from(const Database& other) const {
  // Tables first, so that no trigger fires on their rows.
  for (Statement object = other.connection_.prepare(
           "SELECT name, tbl_name, type, sql FROM main.sqlite_schema "
           "WHERE name NOT GLOB 'sqlite_*' ORDER BY type != 'table', rowid");
       object.step();) {
    const std::string name = object.text(0);
    if (std::ranges::count(dropped_tables, object.bytes(1)) != 0 ||
        connection_.integer("SELECT 1 FROM sqlite_schema WHERE name = ?", name) != 0) {
      continue;
    }
    connection_.prepare(object.bytes(3)).run();
    if (object.bytes(2) == "table") {
      copy_rows(name, other.connection_, connection_);
    }
  }
}

}  // namespace snakeladder
