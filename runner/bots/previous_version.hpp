#pragma once

#include <optional>
#include <span>
#include <string>

namespace snakeladder {

constexpr std::string_view previous_word = "prev";

// What NAME@prev means: of the versions that have played under that name, the latest other than
// the current one. `history` has the latest last. Commands that play take it from the store, and
// those that read a database from that.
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
