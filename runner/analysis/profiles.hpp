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

// Calls visit(match, seat) for a bot's seat in each match of a group.
template <typename Visit>
void for_each_seat_of(EntrantId bot, GroupRecords group, Visit visit) {
  for (const MatchRecord& match : group) {
    if (const auto seat = std::ranges::find(match.seats, bot, &SeatRecord::entrant);
        seat != match.seats.end()) {
      visit(match, *seat);
    }
  }
}

// Sums up how each bot plays, and how it dies.
class Profiles {
 public:
  Profiles(const RankedBots& ranked, std::vector<Scenario> scenarios)
      : ranked_(ranked), scenarios_(std::move(scenarios)) {}

  void add(GroupRecords group);

  // This table has what each bot achieves in a match.
  Table outcomes() const { return table(0, first_habit); }
  // This table has what each bot does for each tick that it is alive.
  Table habits() const { return table(first_habit, measure_count); }
  Table deaths() const;

 private:
  // A bot's figures are its outcomes, then its habits, and then the share of each cause of death.
  static constexpr std::size_t first_habit = 4;
  static constexpr std::size_t measure_count = 9;
  static constexpr std::size_t figure_count = measure_count + death_names.size();

  Table table(std::size_t first, std::size_t end) const;

  const RankedBots& ranked_;
  std::vector<Scenario> scenarios_;
  std::vector<std::array<GroupedRatio, figure_count>> figures_;
};

}  // namespace snakeladder
