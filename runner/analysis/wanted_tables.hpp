#pragma once

#include <algorithm>
#include <optional>
#include <string>

namespace snakeladder {

// Says which tables of the statistics are to be worked out. By default all are.
struct WantedTables {
  std::optional<std::string> only{};

  bool has(std::string_view name) const { return !only || *only == name; }
  bool has_any(std::initializer_list<std::string_view> names) const {
    return std::ranges::any_of(names, [&](std::string_view name) { return has(name); });
  }
};

}  // namespace snakeladder
