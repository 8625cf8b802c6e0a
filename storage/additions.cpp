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

void require_known_columns(const std::string& table, const SqliteConnection& from,
                           const SqliteConnection& to) {
  Statement column = from.prepare("SELECT name FROM pragma_table_xinfo(?, 'main')");
  for (column.bind(table); column.step();) {
    if (to.integer("SELECT 1 FROM pragma_table_xinfo(?) WHERE name = ?", table, column.bytes(0)) ==
        0) {
      throw std::invalid_argument(fmt::format("it has an added column, {}", column.bytes(0)));
    }
  }
}

void copy_object(const Statement& object, const SqliteConnection& from,
                 const SqliteConnection& to) {
  const std::string name = object.text(0);
  const bool is_table = object.bytes(1) == "table";
  if (to.integer("SELECT 1 FROM sqlite_schema WHERE name = ?", name) != 0) {
    return is_table ? require_known_columns(name, from, to) : void();
  }
  if (object.bytes(2).starts_with("CREATE VIRTUAL")) {
    throw std::invalid_argument("it is virtual");
  }
  to.prepare(object.bytes(2)).run();
  if (is_table) {
    copy_rows(name, from, to);
  }
}

}  // namespace

void Database::copy_additions_from(const Database& other) const {
  require_free_names(other.connection_, other.path_);
  // Tables first, so that no trigger fires on their rows.
  for (Statement object = other.connection_.prepare(
           "SELECT name, type, sql, tbl_name FROM main.sqlite_schema "
           "WHERE name NOT GLOB 'sqlite_*' ORDER BY type != 'table', rowid");
       object.step();) {
    try {
      if (std::ranges::count(dropped_tables, object.bytes(3)) == 0) {
        copy_object(object, other.connection_, connection_);
      }
    } catch (const std::invalid_argument& why) {
      // SQLite's own complaints name the draft, and call it damaged.
      const bool is_own = !std::string_view(why.what()).ends_with("damaged");
      throw std::invalid_argument(fmt::format(
          "{}: the {} {} cannot be carried over ({}), so nothing is changed; merge into a new file",
          other.path_.string(), object.bytes(1), object.bytes(0),
          is_own ? why.what() : "it needs more than plain SQLite"));
    }
  }
  if (connection_.integer("SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_sequence'") != 0) {
    connection_.execute("DELETE FROM sqlite_sequence");
    copy_rows("sqlite_sequence", other.connection_, connection_);
  }
}

}  // namespace snakeladder
