#pragma once

#include "runner/base/table.hpp"

namespace snakeladder {

// Small helpers for the page's data. Each takes and returns JSON text, so megabytes of numbers
// never become a tree.

template <typename Items, typename ToJson>
std::string json_array(const Items& items, ToJson to_json) {
  std::string json = "[";
  for (const auto& item : items) {
    json.append(json.size() > 1 ? "," : "").append(to_json(item));
  }
  return json + ']';
}

template <typename Integers>
std::string json_integers(const Integers& numbers) {
  return json_array(numbers, [](auto number) { return std::to_string(number); });
}

inline std::string json_list(const std::vector<std::string>& items) {
  return json_array(items, [](const std::string& item) { return item; });
}

inline std::string json_fields(
    std::initializer_list<std::pair<std::string_view, std::string>> fields) {
  std::string json = "{";
  for (const auto& [key, value] : fields) {
    json.append(json.size() > 1 ? ",\"" : "\"").append(key).append("\":").append(value);
  }
  return json + '}';
}

inline std::string json_table(const Table& table, const std::string& note = "") {
  return json_fields(
      {{"note", json_text(note)},
       {"columns",
        json_array(table.columns, [](const Column& column) { return json_text(column.name); })},
       {"rows", json_array(table.rows, [&](const Row& row) {
          return json_array(row, [&](const Value& value) {
            return json_text_in(table.columns[&value - row.data()], value);
          });
        })}});
}

}  // namespace snakeladder
