#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace snakeladder {

// One key of a config. The reader and the man page both go by the list of them.
struct ConfigKey {
  std::string_view table;  // such as "board" or "bot"; empty for the top level
  std::string_view name;
  std::string help;  // The man page shows it alone, and ends it with a full stop.
};

std::span<const ConfigKey> config_keys();
std::vector<std::string_view> keys_of_table(std::string_view table);

}  // namespace snakeladder
