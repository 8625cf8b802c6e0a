#include "runner/analysis/telling_losses.hpp"

#include <algorithm>
#include <map>

#include "runner/base/strings.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

// A bot has not lost a match that one of its copies has won.
bool has_first_place(EntrantId bot, const MatchRecord& match) {
  return std::ranges::any_of(
      match.seats, [&](const SeatRecord& seat) { return seat.entrant == bot && seat.place == 1; });
}

}  // namespace

void TellingLosses::add(GroupRecords group) {
  losses_.resize(ranked_.size());
  for (const MatchRecord& match : group) {
    if (is_pruned(match)) {
      continue;
    }
    const SeatRecord& winner = *std::ranges::min_element(match.seats, {}, &SeatRecord::place);
    for (const SeatRecord& seat : match.seats) {
      const auto bot = ranked_.find(seat.entrant);
      if (!bot || seat.place == winner.place || has_first_place(seat.entrant, match)) {
        continue;
      }
      const int ticks = ticks_alive(match, seat);
      const double upset = ranked_.elo_of(seat.entrant) - ranked_.elo_of(winner.entrant);
      // A loss's interest is counted in Elo. A longer fight adds some, and a forfeit has next to
      // none.
      const double for_forfeit = is_forfeit(seat.death) ? -1000 : 0;
      const Loss loss{upset + 20 * std::log2(std::min(ticks, 500) + 1) + for_forfeit,
                      match.id,
                      winner.entrant,
                      seat.death,
                      ticks,
                      static_cast<Seat>(&seat - match.seats.data())};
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
  std::map<MatchId, std::vector<Loss*>> by_match;
  losses_.resize(ranked_.size());
  for (std::size_t bot = 0; bot < losses_.size(); ++bot) {
    for (Loss& loss : losses_[bot]) {
      if (loss.death == Death::collision || loss.death == Death::head_on) {
        by_match[loss.match_id].push_back(&loss);
      }
    }
  }
  for (const auto& [id, losses] : by_match) {
    const MatchRecord match = database.match(id);
    const Game game = played_out(database, settings, match);
    for (Loss* loss : losses) {
      for (SeatSet rest = game.crash(loss->seat).others; rest != 0;) {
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
