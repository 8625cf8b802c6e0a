#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace snakeladder {

// Every key of a config. The reader and the manual page both go by this list.
struct ConfigKey {
  std::string_view table;  // "board", "limits", "scenario" or "bot"; empty for the top level
  std::string_view name;
  std::string_view help;
};

std::span<const ConfigKey> config_keys();
std::vector<std::string_view> keys_of_table(std::string_view table);

}  // namespace snakeladder
