#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace snakeladder {

// Who has met whom, and who has sat out. Bots are numbered from 0.
class SwissHistory {
 public:
  explicit SwissHistory(std::size_t bots) : byes(bots), meetings_(bots * bots) {}

  std::uint16_t& meetings(std::size_t bot, std::size_t other) {
    return meetings_[bot * byes.size() + other];
  }

  std::vector<int> byes;

 private:
  std::vector<std::uint16_t> meetings_;
};

// Gives the bots of the next round, table after table. `order` has the best first. Byes go to the
// lowest of the bots that have had fewest, which are left out. Neighbours in the order meet, as far
// as that makes no rematch. Once all have met, a rematch is a third meeting, and so on.
//
// Duels have as few rematches as the round allows. In a small field they also leave a way to play
// all later rounds without one. For larger tables that is too hard to prove, so the search is
// bounded.
std::vector<std::size_t> seat_swiss_round(const std::vector<std::size_t>& order, int players,
                                          SwissHistory history);

}  // namespace snakeladder
