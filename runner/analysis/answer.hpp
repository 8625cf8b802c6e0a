#pragma once

#include <map>

#include "runner/base/table.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// What a test, a sweep or a tuning run has found, in the words of its command.
struct Answer {
  std::string kind;
  std::vector<std::string> lines{};  // The first is the headline.
  std::vector<NamedTable> tables{};
  std::map<std::string, std::string> roles{};  // by the bots' names
  std::int64_t matches = 0;                    // that the answer rests on
};

// Gives nothing for a tournament, whose answer is its ranking. `names` says what to call each
// entrant.
std::optional<Answer> answer_in(const Database& database, std::span<const std::string> names);

}  // namespace snakeladder
