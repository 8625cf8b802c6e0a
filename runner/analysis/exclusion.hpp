#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/analysis/results.hpp"

namespace snakeladder {

// The bots that are left out of every figure: those that the user names, and the disqualified. A
// match that one of them played in is left out whole, since at a table of any size it has blocked,
// killed or spared the others.
class Exclusion {
 public:
  Exclusion(const Results& results, std::span<const std::string> names);

  bool has(EntrantId entrant) const {
    // A bot may have joined since the entrants were read.
    return index(entrant) < left_out_.size() && left_out_[index(entrant)];
  }
  bool leaves_out(const Results::Match& match) const;
  bool leaves_out(const MatchRecord& match) const;

 private:
  std::vector<bool> left_out_;
};

}  // namespace snakeladder
