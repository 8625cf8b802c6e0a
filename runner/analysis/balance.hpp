#pragma once

#include "runner/config/factors.hpp"

namespace snakeladder {

// Says which scenarios show a factor's effect. A setting is a combination of levels of the other
// factors. Only the settings that occur at every level of this factor are used, and each counts
// equally. If there is no such setting, as few other factors as possible are left out of the
// settings. This factor is then confounded with those.
struct Balance {
  struct Member {
    const Scenario* scenario;
    std::size_t level;  // a position in `levels`
    std::size_t setting;
  };

  std::vector<int> levels;  // in rising order
  std::vector<Member> members;
  std::vector<std::string> left_out;  // the names of the other scenarios
  std::vector<std::string_view> confounded_with;
};

// The result points into `scenarios`.
Balance balance_of(const Factor& factor, std::span<const Scenario> scenarios);

// Gives the sentences that a reader needs about what is confounded or left out, or none.
std::vector<std::string> cautions_about(const Factor& factor, const Balance& balance);

}  // namespace snakeladder
