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
  for (const SeatRecord& member : group.front().seats) {
    const auto bot = ranked_.find(member.entrant);
    if (!bot) {
      continue;
    }
    std::array<double, figure_count> sums{};
    for_each_seat_of(member.entrant, group, [&](const MatchRecord& match, const SeatRecord& seat) {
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
      ++sums[measure_count + static_cast<std::size_t>(seat.death)];
    });
    for (std::size_t figure = 0; figure < figure_count; ++figure) {
      const bool by_tick = figure >= first_habit && figure < measure_count;
      figures_[*bot][figure].add_group(sums[figure], by_tick ? sums[0] : double(group.size()));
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

Table Profiles::deaths() const {
  Table result{{{"bot"}, {"cause"}, {"matches"}}};
  add_estimate_columns(result.columns, "share", 3);
  for (std::size_t bot = 0; bot < ranked_.size(); ++bot) {
    for (int death = 0; death < std::ssize(death_names); ++death) {
      if (const GroupedRatio& share = figures_[bot][measure_count + death]; share.amount() > 0) {
        result.rows.push_back({ranked_[bot].label, cause_of(static_cast<Death>(death)),
                               std::int64_t(share.amount())});
        add_estimate(result.rows.back(), share.as_share());
      }
    }
  }
  return result;
}

}  // namespace snakeladder
