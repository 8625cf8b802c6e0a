#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/analysis/results.hpp"

namespace snakeladder {

// The bots that are left out of every figure: those that the user names, and the disqualified. The
// others keep their order in a match, and one that is left to a single bot does not count.
class Exclusion {
 public:
  Exclusion(const Results& results, std::span<const std::string> names);

  bool any() const { return any_; }
  bool has(EntrantId entrant) const {
    // A bot may have joined since the entrants were read.
    return index(entrant) < left_out_.size() && left_out_[index(entrant)];
  }

  // It has no seats if it does not count, and is valid until the next call.
  Results::Match applied_to(const Results::Match& match);
  // The seats that count.
  SeatSet seats_left(const MatchRecord& match) const;
  // Of a seat among those.
  int place_of(const MatchRecord& match, Seat seat) const;
  // With only those seats. For statistics: its replay no longer fits it.
  MatchRecord applied_to(const MatchRecord& match) const;

 private:
  std::vector<bool> left_out_;
  bool any_ = false;
  std::vector<Results::Seat> seats_;
};

}  // namespace snakeladder
