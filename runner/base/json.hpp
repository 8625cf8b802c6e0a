// Writes JSON. Each function returns JSON text, and those for arrays and objects take their parts
// as JSON text. A replay or a report holds millions of numbers, which as a tree of nlohmann::json
// would take several times the time and memory.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace snakeladder {

// Bytes that are not UTF-8 become U+FFFD. The result is safe to print on a terminal, and to put
// inside a page's script element. Versions are hashed from such text, so printable characters must
// keep their spelling.
std::string json_string(std::string_view text);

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

std::string json_list(const std::vector<std::string>& items);

// The keys are the program's own words, so they are not escaped.
using JsonField = std::pair<std::string_view, std::string>;
std::string json_fields(std::span<const JsonField> fields);
inline std::string json_fields(std::initializer_list<JsonField> fields) {
  return json_fields(std::span(fields.begin(), fields.size()));
}

}  // namespace snakeladder
