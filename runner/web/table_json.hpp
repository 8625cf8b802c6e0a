#pragma once

#include "runner/base/json.hpp"
#include "runner/base/table.hpp"

namespace snakeladder {

// Writes a table as the commands print it: an array with an object for each row.
inline std::string rows_json(const Table& table) {
  return json_array(table.rows, [&](const Row& row) { return json_object(table.columns, row); });
}

// Writes a table for the page. Each row is an array, so the columns are named only once.
inline std::string table_json(const Table& table, const std::string& note = "") {
  const auto row_json = [&](const Row& row) {
    return json_array(row, [&](const Value& value) {
      return json_text_in(table.columns[&value - row.data()], value);
    });
  };
  const auto name_json = [](const Column& column) { return json_string(column.name); };
  return json_fields({{"note", json_string(note)},
                      {"columns", json_array(table.columns, name_json)},
                      {"rows", json_array(table.rows, row_json)}});
}

}  // namespace snakeladder
