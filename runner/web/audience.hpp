#pragma once

#include <optional>

#include "runner/stored/author.hpp"
#include "runner/stored/rulings.hpp"

namespace snakeladder {

// Says how much a page may show of what the bots wrote on stderr.
struct Audience {
  bool sees_stderr;
  bool sees_figures;  // those of `stat:` lines
  // An author sees those two, and the evidence of forfeits, only of their own bot.
  std::optional<Author> author{};
};

// Among a user's own bots the figures are results. Among rivals they would give strategies away.
inline Audience audience_of(const Database& database, bool is_public,
                            const std::optional<Author>& author = {}) {
  const bool sees_stderr = !is_public || author;
  return {sees_stderr, sees_stderr || !registry_for_reading(database).has_entries(), author};
}

}  // namespace snakeladder
