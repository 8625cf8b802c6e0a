#include "runner/analysis/profiles.hpp"

#include <algorithm>

namespace snakeladder {
namespace {

// These are the columns, with their decimals. The first four are means for a match, and the rest
// are rates for each tick alive.
constexpr std::array<std::pair<const char*, int>, 9> measures{{{"ticks_alive", 0},
                                                               {"length", 1},
                                                               {"apples", 1},
                                                               {"kills", 2},
                                                               {"growth_per_tick", 3},
                                                               {"sprints_per_tick", 3},
                                                               {"crossings_per_tick", 3},
                                                               {"ferret_visits_per_tick", 3},
                                                               {"cpu_ms_per_move", 3}}};

}  // namespace

void Profiles::add(GroupRecords group) {
  figures_.resize(ranked_.size());
  const int start_length = scenarios_[index(group.front().scenario)].rules.start_length;
  for (const EntrantId member : bots_in(group)) {
    const auto bot = ranked_.find(member);
    if (!bot) {
      continue;
    }
    std::array<double, measure_count> sums{};
    const int seats =
        for_each_seat_of(member, group, [&](const MatchRecord& match, const SeatRecord& seat) {
          const std::array<double, measure_count> amounts{double(ticks_alive(match, seat)),
                                                          double(seat.length),
                                                          double(seat.apples),
                                                          double(seat.kills),
                                                          double(seat.peak_length - start_length),
                                                          double(seat.sprints),
                                                          double(seat.crossings),
                                                          double(seat.ferret_visits),
                                                          double(seat.cpu_us) / 1000};
          std::transform(amounts.begin(), amounts.end(), sums.begin(), sums.begin(), std::plus());
        });
    for (std::size_t figure = 0; figure < measure_count; ++figure) {
      const bool by_tick = figure >= first_habit;
      figures_[*bot][figure].add_group(sums[figure], by_tick ? sums[0] : double(seats));
    }
  }
}

Table Profiles::table(std::size_t first, std::size_t end) const {
  Table result{{{"bot"}}};
  for (std::size_t figure = first; figure < end; ++figure) {
    add_estimate_columns(result.columns, measures[figure].first, measures[figure].second);
  }
  for (std::size_t bot = 0; bot < ranked_.size(); ++bot) {
    Row& row = result.rows.emplace_back(Row{ranked_[bot].label});
    for (std::size_t figure = first; figure < end; ++figure) {
      add_estimate(row, figures_[bot][figure].as_mean());
    }
  }
  return result;
}

}  // namespace snakeladder
