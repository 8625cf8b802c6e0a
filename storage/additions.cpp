#include "storage/additions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "storage/schema.hpp"

namespace snakeladder {
namespace {

struct CannotCopy : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] void refuse_to_copy(const Database& from, const Statement& object,
                                 std::string_view why) {
  throw std::invalid_argument(fmt::format(
      "{}: the {} {} cannot be carried over ({}), so nothing is changed; merge into a new file",
      from.path().string(), object.bytes(1), object.bytes(0), why));
}

void copy_rows(const std::string& table, const SqliteConnection& from, const SqliteConnection& to) {
  // This gives the quoted name, the quoted columns, and a ? for each. Generated columns are left
  // out.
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
      throw CannotCopy(fmt::format("it has an added column, {}", column.bytes(0)));
    }
  }
}

// `object` stands at a row of sqlite_schema: its name, its type and its SQL.
void copy_object(const Statement& object, const SqliteConnection& from,
                 const SqliteConnection& to) {
  const std::string name = object.text(0);
  const bool is_table = object.bytes(1) == "table";
  if (to.integer("SELECT 1 FROM sqlite_schema WHERE name = ?", name) != 0) {
    if (is_table) {
      require_known_columns(name, from, to);
    }
    return;
  }
  if (object.bytes(2).starts_with("CREATE VIRTUAL")) {
    throw CannotCopy("it is virtual");
  }
  to.prepare(object.bytes(2)).run();
  if (is_table) {
    copy_rows(name, from, to);
  }
}

}  // namespace

void copy_additions(const Database& from, Database& to) {
  require_free_names(from.connection(), from.path());
  // The tables are copied first, so that no trigger fires on their rows.
  for (Statement object = from.connection().prepare(
           "SELECT name, type, sql, tbl_name FROM main.sqlite_schema "
           "WHERE name NOT GLOB 'sqlite_*' ORDER BY type != 'table', rowid");
       object.step();) {
    try {
      if (std::ranges::count(dropped_tables, object.bytes(3)) == 0) {
        copy_object(object, from.connection(), to.connection());
      }
    } catch (const CannotCopy& why) {
      refuse_to_copy(from, object, why.what());
    } catch (const std::invalid_argument&) {
      // SQLite's own complaint would name the draft, and call it damaged.
      refuse_to_copy(from, object, "it needs more than plain SQLite");
    }
  }
  if (to.connection().integer("SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_sequence'") != 0) {
    to.connection().execute("DELETE FROM sqlite_sequence");
    copy_rows("sqlite_sequence", from.connection(), to.connection());
  }
}

}  // namespace snakeladder
