#include "runner/analysis/boards.hpp"

#include <fmt/format.h>

#include "runner/base/strings.hpp"
#include "runner/rating/pair_totals.hpp"

namespace snakeladder {
namespace {

// Gives the weight of a table's pairs, without those of copies, which say nothing of who is better.
double weight_of_rivals(std::span<const SeatRecord> seats) {
  std::ptrdiff_t rivals = 0;
  for (const SeatRecord& seat : seats) {
    rivals += std::ssize(seats) - std::ranges::count(seats, seat.entrant, &SeatRecord::entrant);
  }
  return pair_weight(seats.size()) * static_cast<double>(rivals) / 2;
}

// What it costs to tell two typical bots apart in one scenario.
struct BoardCost {
  std::string_view name;
  Estimate cpu_s;
  Estimate moves;
};

// Names the cheapest of the boards that have been shown to separate the bots, and says whether the
// intervals set it apart from all others.
std::string verdict_on_boards(std::span<const BoardCost> costs, Estimate BoardCost::*unit) {
  const auto is_unproven = [&](const BoardCost& cost) { return !std::isfinite((cost.*unit).high); };
  const BoardCost& best = *std::ranges::min_element(costs, {}, [&](const BoardCost& cost) {
    return std::pair(is_unproven(cost), (cost.*unit).value);
  });
  if (is_unproven(best)) {
    return "No board has been shown to separate these bots yet.";
  }
  const auto rivals = std::ranges::count_if(costs, [&](const BoardCost& other) {
    const bool is_surely_dearer = (other.*unit).low > (best.*unit).high;
    return &other != &best && !is_surely_dearer;
  });
  return fmt::format(
      "{} separates the bots best for its cost{}.", best.name,
      rivals > 0 ? fmt::format(", but {} may do as well", counted(rivals, "other")) : "");
}

}  // namespace

Boards::Boards(std::span<const Scenario> scenarios) {
  for (const Scenario& scenario : scenarios) {
    boards_.push_back({scenario});
  }
}

void Boards::add(GroupRecords group) {
  Board& board = boards_[index(group.front().scenario)];
  double cpu_s = 0;
  double moves = 0;
  for (const MatchRecord& match : group) {
    for (const SeatRecord& seat : match.seats) {
      cpu_s += double(seat.cpu_us) / 1e6;
      moves += seat.death == Death::none ? match.ticks : seat.died_at;
    }
  }
  const auto matches = double(group.size());
  const int max_ticks = board.scenario.rules.max_ticks;
  board.at_max_ticks.add_group(double(std::ranges::count(group, max_ticks, &MatchRecord::ticks)),
                               matches);
  board.cpu_s.add_group(cpu_s, matches);
  board.moves.add_group(moves, matches);
  board.weight += matches * weight_of_rivals(group.front().seats);
}

NamedTable Boards::table(std::span<const PartRanking> scenarios) const {
  Table table{{{"scenario"}, {"matches"}}};
  for (const auto& [name, decimals] :
       {std::pair("spread", 0), std::pair("at_max_ticks", 2), std::pair("cpu_s", 3),
        std::pair("matches_needed", 0), std::pair("cpu_s_needed", 3)}) {
    add_estimate_columns(table.columns, name, decimals);
  }
  std::vector<BoardCost> costs;
  bool all_are_timed = true;
  bool has_bound = false;
  for (const Board& board : boards_) {
    const auto part = std::ranges::find(scenarios, Value(board.scenario.name), &PartRanking::name);
    if (board.cpu_s.groups() == 0 || part == scenarios.end()) {
      continue;
    }
    const Spread& spread = part->ranking.spread;
    const Estimate matches = spread.matches_needed(board.weight / board.moves.base());
    const bool is_timed = board.cpu_s.amount() > 0;
    const Estimate cpu_s =
        is_timed ? product_of(matches, board.cpu_s.as_mean()) : Estimate{NAN, NAN, NAN};
    Row& row = table.rows.emplace_back(Row{board.scenario.name, std::int64_t(board.cpu_s.base())});
    for (const Estimate& estimate :
         {spread.deviation, board.at_max_ticks.as_share(), board.cpu_s.as_mean(), matches, cpu_s}) {
      add_estimate(row, estimate);
    }
    if (!std::isnan(matches.value)) {
      costs.push_back({board.scenario.name, cpu_s, product_of(matches, board.moves.as_mean())});
      all_are_timed = all_are_timed && is_timed;
      has_bound = has_bound || std::isinf(spread.deviation.high);
    }
  }
  std::vector<std::string> notes;
  if (costs.size() > 1) {
    notes.push_back(
        verdict_on_boards(costs, all_are_timed ? &BoardCost::cpu_s : &BoardCost::moves));
    if (!all_are_timed) {
      notes.emplace_back("These built-in bots are not timed, so the cost is counted in moves.");
    }
  }
  if (has_bound) {
    notes.emplace_back(
        "Where a bot won or lost everything, the spread has only a lower bound; --exclude shows "
        "that of the others.");
  }
  return {"boards",
          "Boards: the deviation of the true ratings, and what it takes to tell two typical bots "
          "apart",
          table, joined(notes, " ")};
}

}  // namespace snakeladder
