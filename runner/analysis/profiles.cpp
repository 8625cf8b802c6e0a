#include "runner/analysis/profiles.hpp"

#include <algorithm>
#include <map>

#include "runner/base/strings.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

// The first four are for each match, the rest for each tick alive.
constexpr std::array<std::pair<const char*, int>, 9> measures{{{"ticks_alive", 0},
                                                               {"length", 1},
                                                               {"apples", 1},
                                                               {"kills", 2},
                                                               {"growth_per_tick", 3},
                                                               {"sprints_per_tick", 3},
                                                               {"crossings_per_tick", 3},
                                                               {"ferret_visits_per_tick", 3},
                                                               {"cpu_ms_per_move", 3}}};

bool has_forfeit(const MatchRecord& match) {
  return std::ranges::any_of(match.seats, is_forfeit, &SeatRecord::death);
}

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

void Fairness::add(GroupRecords group) {
  const auto matches = static_cast<double>(group.size());
  const std::size_t players = group.front().seats.size();
  const int max_ticks = scenarios_[index(group.front().scenario)].rules.max_ticks;
  seat_scores_.resize(std::max(seat_scores_.size(), players));
  const auto opponents = static_cast<double>(players - 1);
  for (std::size_t seat = 0; opponents > 0 && seat < players; ++seat) {
    double score = 0;
    for (const MatchRecord& match : group) {
      score -= 0.5;  // for the draw with itself
      for (const SeatRecord& other : match.seats) {
        score += score_against(match.seats[seat].place, other.place);
      }
    }
    seat_scores_[seat].add_group(score / opponents, matches);
  }
  const auto is_draw = [](const MatchRecord& match) {
    return std::ranges::count(match.seats, 1, &SeatRecord::place) > 1;
  };
  shares_[0].add_group(double(std::ranges::count_if(group, is_draw)), matches);
  shares_[1].add_group(double(std::ranges::count(group, max_ticks, &MatchRecord::ticks)), matches);
  shares_[2].add_group(double(std::ranges::count_if(group, has_forfeit)), matches);
}

Table Fairness::seats() const {
  Table result{{{"seat"}, {"matches"}}};
  add_estimate_columns(result.columns, "score", 3);
  for (std::int64_t seat = 0; seat < std::ssize(seat_scores_); ++seat) {
    if (const GroupedRatio& score = seat_scores_[seat]; score.groups() > 0) {
      add_estimate(result.rows.emplace_back(Row{seat, std::int64_t(score.base())}),
                   score.as_share());
    }
  }
  return result;
}

Table Fairness::matches() const {
  constexpr std::array<const char*, 3> names{"draws", "max_ticks", "forfeits"};
  Table result{{{"measure"}, {"matches"}}};
  add_estimate_columns(result.columns, "share", 3);
  for (std::size_t at = 0; at < shares_.size() && shares_[at].groups() > 0; ++at) {
    result.rows.push_back({names[at], std::int64_t(shares_[at].amount())});
    add_estimate(result.rows.back(), shares_[at].as_share());
  }
  return result;
}

void TellingLosses::add(GroupRecords group) {
  losses_.resize(ranked_.size());
  for (const MatchRecord& match : group) {
    const SeatRecord& winner = *std::ranges::min_element(match.seats, {}, &SeatRecord::place);
    for (const SeatRecord& seat : match.seats) {
      const auto bot = ranked_.find(seat.entrant);
      if (!bot || seat.place == winner.place) {
        continue;
      }
      const int ticks = ticks_alive(match, seat);
      const double upset = ranked_.elo_of(seat.entrant) - ranked_.elo_of(winner.entrant);
      const double played_out = is_forfeit(seat.death) ? -1000 : 0;
      const Loss loss{upset + 20 * std::log2(std::min(ticks, 500) + 1) + played_out, match.id,
                      winner.entrant, seat.death, ticks};
      // Only one loss is kept for each winner and cause, so that they do not all teach one lesson.
      std::vector<Loss>& kept = losses_[*bot];
      if (kept.size() == most_kept && loss.interest <= kept.back().interest) {
        continue;
      }
      const auto alike = std::ranges::find_if(kept, [&](const Loss& other) {
        return other.winner == loss.winner && other.death == loss.death;
      });
      if (alike == kept.end()) {
        kept.push_back(loss);
      } else if (alike->interest < loss.interest) {
        *alike = loss;
      }
      std::ranges::sort(kept, {},
                        [](const Loss& one) { return std::pair(-one.interest, one.match_id); });
      kept.resize(std::min(kept.size(), most_kept));
    }
  }
}

void TellingLosses::find_killers(const Database& database) {
  const TournamentSettings settings = TournamentSettings::of(database);
  std::map<MatchId, std::vector<std::pair<EntrantId, Loss*>>> by_match;
  losses_.resize(ranked_.size());
  for (std::size_t bot = 0; bot < losses_.size(); ++bot) {
    for (Loss& loss : losses_[bot]) {
      if (loss.death == Death::collision || loss.death == Death::head_on) {
        by_match[loss.match_id].emplace_back(ranked_[bot].entrant.id, &loss);
      }
    }
  }
  for (const auto& [id, losses] : by_match) {
    const MatchRecord match = database.match(id);
    const Game game = played_out(database, settings, match);
    for (const auto& [bot, loss] : losses) {
      const Seat seat =
          std::ranges::find(match.seats, bot, &SeatRecord::entrant) - match.seats.begin();
      for (SeatSet rest = game.crash(seat).others; rest != 0;) {
        loss->killers.push_back(match.seats[pop_seat(rest)].entrant);
      }
    }
  }
}

Table TellingLosses::table(std::span<const std::string> names) const {
  Table result{
      {{"bot"}, {"match_id"}, {"lost_to"}, {"cause"}, {"tick"}, {"killed_by"}, {"winner"}}};
  for (std::size_t bot = 0; bot < ranked_.size(); ++bot) {
    for (const Loss& loss : losses_[bot]) {
      std::vector<std::string_view> killers;
      for (const EntrantId killer : loss.killers) {
        killers.push_back(names[index(killer)]);
      }
      const std::string& winner = names[index(loss.winner)];
      result.rows.push_back({ranked_[bot].label, number(loss.match_id),
                             killers.empty() ? winner : std::string(killers.front()),
                             loss.death == Death::none ? "outscored" : cause_of(loss.death),
                             std::int64_t{loss.ticks},
                             killers.empty() ? Value() : joined(killers, " and "), winner});
    }
  }
  return result;
}

}  // namespace snakeladder
