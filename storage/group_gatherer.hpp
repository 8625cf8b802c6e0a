#pragma once

#include <functional>
#include <span>
#include <utility>

#include "storage/records.hpp"

namespace snakeladder {

// The matches of one group.
using GroupRecords = std::span<const MatchRecord>;

// Gives each bot of a group once, however many seats it has.
inline std::vector<EntrantId> bots_in(GroupRecords group) {
  std::vector<EntrantId> bots;
  bots.reserve(group.front().seats.size());
  for (const SeatRecord& seat : group.front().seats) {
    if (std::ranges::count(bots, seat.entrant) == 0) {
      bots.push_back(seat.entrant);
    }
  }
  return bots;
}

// Turns matches that come in the order of their ids into groups.
class GroupGatherer {
 public:
  explicit GroupGatherer(std::function<void(GroupRecords)> visit) : visit_(std::move(visit)) {}

  void add(const MatchRecord& match) {
    if (size_ > 0 && match.group != matches_.front().group) {
      finish();
    }
    // Assigning to an earlier group's record spares its allocations.
    matches_.resize(std::max(matches_.size(), size_ + 1));
    matches_[size_++] = match;
  }

  void finish() {
    if (size_ > 0) {
      visit_(std::span(matches_).first(std::exchange(size_, 0)));
    }
  }

 private:
  std::function<void(GroupRecords)> visit_;
  std::vector<MatchRecord> matches_;
  std::size_t size_ = 0;
};

}  // namespace snakeladder
