#pragma once

#include <array>
#include <string>

#include "runner/values/ids.hpp"

namespace snakeladder {

enum class EventKind : std::uint8_t {
  joined,
  new_version,
  build_failed,
  benched,
  back,
  renamed,
  disqualified,
  left,
};
// These words are stored, and shown to users.
constexpr std::array<std::string_view, 8> event_names{
    "joined", "new_version", "build_failed", "benched", "back", "renamed", "disqualified", "left"};

constexpr std::string_view name(EventKind kind) {
  return event_names[static_cast<std::size_t>(kind)];
}

// Something that happened to a bot: a row of the view `events`.
struct BotEvent {
  std::int64_t time_ms = 0;  // since 1970
  EntrantId entrant{};       // It says whose event this is, and need not have that version.
  std::string version;
  EventKind kind{};
  std::string detail{};
};

}  // namespace snakeladder
