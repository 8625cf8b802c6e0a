#pragma once

#include "runner/analysis/head_to_head.hpp"
#include "storage/database.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {

// Counts the ticks in which the bot had to move.
inline int ticks_alive(const MatchRecord& match, const SeatRecord& seat) {
  return seat.death != Death::none ? seat.died_at : match.ticks;
}

inline std::string cause_of(Death death) {
  return death == Death::none ? "survived" : std::string(name(death));
}

// Calls visit(match, seat) for each seat of a bot in each match of a group. Returns how many those
// were.
template <typename Visit>
int for_each_seat_of(EntrantId bot, GroupRecords group, Visit visit) {
  int seats = 0;
  for (const MatchRecord& match : group) {
    for (const SeatRecord& seat : match.seats) {
      if (seat.entrant == bot) {
        visit(match, seat);
        ++seats;
      }
    }
  }
  return seats;
}

// Sums up how each bot plays.
class Profiles {
 public:
  Profiles(const RankedBots& ranked, std::vector<Scenario> scenarios)
      : ranked_(ranked), scenarios_(std::move(scenarios)) {}

  void add(GroupRecords group);

  // This table has what each bot achieves in a match.
  Table outcomes() const { return table(0, first_habit); }
  // This table has what each bot does for each tick that it is alive.
  Table habits() const { return table(first_habit, measure_count); }

 private:
  // A bot's figures are its outcomes, and then its habits.
  static constexpr std::size_t first_habit = 4;
  static constexpr std::size_t measure_count = 9;

  Table table(std::size_t first, std::size_t end) const;

  const RankedBots& ranked_;
  std::vector<Scenario> scenarios_;
  std::vector<std::array<GroupedRatio, measure_count>> figures_;
};

}  // namespace snakeladder
