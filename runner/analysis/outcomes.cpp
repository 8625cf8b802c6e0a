#include "runner/analysis/outcomes.hpp"

#include <numeric>

#include "runner/config/config.hpp"

namespace snakeladder {
namespace {

// Gives the best placed seat of another bot, or null if there is no other.
const SeatRecord* best_rival_of(const SeatRecord& seat, const MatchRecord& match) {
  const SeatRecord* best = nullptr;
  for (const SeatRecord& other : match.seats) {
    if (other.entrant != seat.entrant && (best == nullptr || other.place < best->place)) {
      best = &other;
    }
  }
  return best;
}

Outcome outcome_against(const SeatRecord& seat, const SeatRecord& rival) {
  if (seat.place == rival.place) {
    return Outcome::draw;
  }
  return seat.place < rival.place ? Outcome::win : Outcome::loss;
}

// Each copy of a bot has an outcome of its own here. A snake that is alone on the board wins, and a
// table of nothing but copies is a draw.
Outcome outcome_in(const MatchRecord& match, const SeatRecord& seat) {
  if (const SeatRecord* rival = best_rival_of(seat, match)) {
    return outcome_against(seat, *rival);
  }
  return match.seats.size() == 1 ? Outcome::win : Outcome::draw;
}

}  // namespace

std::size_t DecidedBy::kind_of(Outcome outcome, std::size_t key, Death death) const {
  return (static_cast<std::size_t>(outcome) * (rank_by_.size() + 1) + key) * death_names.size() +
         static_cast<std::size_t>(death);
}

void DecidedBy::add(GroupRecords group) {
  counts_.resize(ranked_.size());
  for (const MatchRecord& match : group) {
    for (const SeatRecord& seat : match.seats) {
      const auto bot = ranked_.find(seat.entrant);
      const SeatRecord* rival = best_rival_of(seat, match);
      if (bot && rival != nullptr) {
        counts_[*bot].resize(outcome_names.size() * (rank_by_.size() + 1) * death_names.size());
        ++counts_[*bot][kind_of(outcome_against(seat, *rival), deciding_key(seat, *rival, rank_by_),
                                seat.death)];
      }
    }
  }
}

Table DecidedBy::table() const {
  Table result{{{"bot"}, {"outcome"}, {"key"}, {"death"}, {"matches"}, {"share", 3}}};
  for (std::size_t bot = 0; bot < counts_.size(); ++bot) {
    const auto all = static_cast<double>(std::reduce(counts_[bot].begin(), counts_[bot].end()));
    for (std::size_t kind = 0; kind < counts_[bot].size(); ++kind) {
      if (const std::int64_t matches = counts_[bot][kind]; matches > 0) {
        const std::size_t key = kind / death_names.size() % (rank_by_.size() + 1);
        result.rows.push_back({ranked_[bot].label,
                               outcome_names[kind / death_names.size() / (rank_by_.size() + 1)],
                               key < rank_by_.size() ? describe({rank_by_[key]}) : "none",
                               cause_of(static_cast<Death>(kind % death_names.size())), matches,
                               double(matches) / all});
      }
    }
  }
  return result;
}

void OwnFigures::add(GroupRecords group) {
  std::vector<Sums*> touched;
  for (const MatchRecord& match : group) {
    for (const MetricRecord& metric : match.metrics) {
      const SeatRecord& seat = match.seats[metric.seat];
      const auto bot = ranked_.find(seat.entrant);
      if (!bot) {
        continue;
      }
      if (const Part part{match.scenario, *bot}; last_wanted_ && part > *last_wanted_) {
        dropped_.insert(part);
        continue;
      }
      auto& by_outcome = sums_[{*bot, metric.name, match.scenario}];
      const auto outcome = static_cast<std::size_t>(outcome_in(match, seat));
      for (Sums* sums : {by_outcome.data(), &by_outcome[1 + outcome]}) {
        touched.push_back(sums);
        ++sums->matches;
        sums->min = std::min(sums->min, metric.min);
        sums->max = std::max(sums->max, metric.max);
        sums->group_sum += metric.mean * double(metric.count);
        sums->group_count += double(metric.count);
      }
    }
  }
  for (Sums* sums : touched) {
    if (sums->group_count > 0) {
      sums->mean.add_group(std::exchange(sums->group_sum, 0), std::exchange(sums->group_count, 0));
    }
  }
  if (rows_wanted_ && sums_.size() > 2 * *rows_wanted_) {
    drop_parts_beyond(*rows_wanted_);
  }
}

// Each figure makes a row at least, and parts only grow. So a part that is dropped stays unwanted.
void OwnFigures::drop_parts_beyond(std::size_t rows) {
  const auto part_of = [](const auto& entry) {
    return Part(std::get<ScenarioId>(entry.first), std::get<std::size_t>(entry.first));
  };
  std::map<Part, std::size_t> figures;
  for (const auto& entry : sums_) {
    ++figures[part_of(entry)];
  }
  std::size_t kept = 0;
  for (const auto& [part, count] : figures) {
    if (kept > rows) {
      dropped_.insert(part);
    } else {
      kept += count;
      last_wanted_ = part;
    }
  }
  std::erase_if(sums_, [&](const auto& entry) { return dropped_.contains(part_of(entry)); });
}

OwnFigures::RowCounts OwnFigures::row_counts() const {
  RowCounts counts;
  for (const auto& [scenario, bot] : dropped_) {
    counts[{bot, scenario}] = 1;
  }
  for (const auto& [key, by_outcome] : sums_) {
    const auto& [bot, name, scenario] = key;
    counts[{bot, scenario}] +=
        std::ranges::count_if(by_outcome, [](const Sums& sums) { return sums.matches > 0; });
  }
  return counts;
}

Table OwnFigures::table(const Choice& is_wanted) const {
  constexpr int digits = -5;
  Table result{{{"bot"}, {"name"}, {"scenario"}, {"outcome"}, {"matches"}, {"count"}}};
  add_estimate_columns(result.columns, "mean", digits);
  result.columns.insert(result.columns.end(), {{"min", digits}, {"max", digits}});
  for (const auto& [key, by_outcome] : sums_) {
    const auto& [bot, name, scenario] = key;
    if (is_wanted && !is_wanted(bot, scenario)) {
      continue;
    }
    for (std::size_t at = 0; at < by_outcome.size(); ++at) {
      if (const Sums& sums = by_outcome[at]; sums.matches > 0) {
        Row& row = result.rows.emplace_back(Row{
            ranked_[bot].label, name, scenarios_[index(scenario)].name,
            at == 0 ? "all" : outcome_names[at - 1], sums.matches, std::int64_t(sums.mean.base())});
        add_estimate(row, sums.mean.as_mean(-INFINITY));
        row.insert(row.end(), {sums.min, sums.max});
      }
    }
  }
  return result;
}

}  // namespace snakeladder
