#include "runner/schedule/scheduler.hpp"

#include <algorithm>

#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/rating/pair_totals.hpp"

namespace snakeladder {

double score_in(const GroupResult& result, EntrantId bot, EntrantId opponent) {
  double score = 0;
  for (const MatchRecord& match : result.matches) {
    const auto place_of_bot = [&](EntrantId entrant) {
      const auto seat = std::ranges::find(match.seats, entrant, &SeatRecord::entrant);
      return seat != match.seats.end() ? seat->place : 0;
    };
    score += score_against(place_of_bot(bot), place_of_bot(opponent));
  }
  return score / static_cast<double>(result.matches.size());
}

std::vector<Entrant> under_seed_names(std::vector<Entrant> entrants) {
  for (Entrant& entrant : entrants) {
    entrant.name = entrant.seed_name.empty() ? entrant.name : entrant.seed_name;
  }
  return entrants;
}

Seed group_seed(std::int64_t tournament_seed, std::string_view command, const Scenario& scenario,
                std::int64_t round, std::span<const EntrantId> seats,
                std::span<const Entrant> entrants) {
  std::vector<std::string_view> names(seats.size());
  std::ranges::transform(
      seats, names.begin(), [&](EntrantId seat) -> auto& { return entrants[index(seat)].name; });
  std::ranges::sort(names);
  // Stored seeds were made from this text, so it must not change. It does not name the default
  // scenario.
  const std::string text = fmt::format(
      "{}\n{}{}\n{}\n{}", tournament_seed, command,
      scenario.name == default_scenario ? "" : " in " + scenario.name, round, joined(names, "\n"));
  return Seed{static_cast<std::int64_t>(hash_as_number(text) >> 15U)};
}

}  // namespace snakeladder
