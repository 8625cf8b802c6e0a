#pragma once

#include <optional>
#include <string_view>

namespace snakeladder {

constexpr std::string_view revision_mark = "@git/";

// Gives the REF of NAME@git/REF, and nothing for any other word.
inline std::optional<std::string_view> git_ref_in(std::string_view word) {
  const std::size_t mark = word.find(revision_mark);
  if (mark == std::string_view::npos) {
    return std::nullopt;
  }
  return word.substr(mark + revision_mark.size());
}

// Gives the NAME of NAME@VERSION, NAME@prev or NAME@git/REF, and all of a word that has no @.
// A REF may hold an @ of its own, as HEAD@{1} does.
inline std::string_view name_before_version(std::string_view word) {
  return word.substr(0, git_ref_in(word) ? word.find(revision_mark) : word.rfind('@'));
}

}  // namespace snakeladder
