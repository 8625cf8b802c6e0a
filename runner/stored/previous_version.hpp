#pragma once

#include <optional>
#include <span>
#include <string>

namespace snakeladder {

constexpr std::string_view previous_word = "prev";

// NAME@prev is the latest version of that bot to have played, in any command, other than the
// current one. `history` comes from the store, with the latest last. A database keeps the answer
// for each of its bots, so that readers give the same without a store.
inline std::optional<std::string> previous_version(std::span<const std::string> history,
                                                   std::string_view current) {
  for (auto version = history.rbegin(); version != history.rend(); ++version) {
    if (*version != current) {
      return *version;
    }
  }
  return std::nullopt;
}

}  // namespace snakeladder
