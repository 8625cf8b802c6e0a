#pragma once

#include <map>
#include <optional>
#include <string>

#include "runner/base/params.hpp"

namespace snakeladder {

// How a bot's files are run. These are part of its version, but not of its build.
struct BotOptions {
  Params params;  // of a built-in bot, only those that were given
  std::map<std::string, std::string> env;
  bool keep_alive = false;
  std::optional<int> move_ms{};  // in place of the tournament's
  std::string read_hash{};       // of what its `read` paths hold; empty if it has none

  bool operator==(const BotOptions&) const = default;
};

}  // namespace snakeladder
