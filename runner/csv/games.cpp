#include "runner/csv/games.hpp"

namespace snakeladder {

bool CsvGames::is_bye() const {
  using enum CsvRole;
  const auto says_bye = [&](CsvRole role) { return folded(file_.cell(role)) == "bye"; };
  return says_bye(a) || says_bye(b) || says_bye(result) || trimmed(file_.cell(a)) == "-" ||
         trimmed(file_.cell(b)) == "-";
}

void CsvGames::read_rows(CsvCounts& counts) {
  using enum CsvRole;
  const CsvSideReader sides(file_);
  CsvOutcomes outcomes(file_, sides);
  repeats_.take_header();
  while (file_.next_row()) {
    if (is_bye() || outcomes.is_called_off()) {
      unplayed_.add(file_.line());
      continue;
    }
    file_.require({a, b});
    if (file_.cell(a) == file_.cell(b) && file_.cell(version_a) == file_.cell(version_b)) {
      self_play_.add(file_.line());
      continue;
    }
    const bool has_totals = file_.layout().has(wins_a);
    const auto totals = has_totals ? counts.totals() : std::nullopt;
    const auto outcome = has_totals ? std::nullopt : outcomes.read();
    if (totals) {
      add(*totals, std::nullopt, sides);
    } else if (outcome) {
      const std::int32_t games = counts.games();
      const auto games_with = [&](double value) { return outcome->score == value ? games : 0; };
      add({games_with(1), games_with(0.5), games_with(0)}, outcome->points, sides);
    } else {
      unplayed_.add(file_.line());
    }
  }
  outcomes.finish();
}

void CsvGames::add(const CsvTotals& totals, std::optional<CsvPoints> points,
                   const CsvSideReader& sides) {
  using enum CsvRole;
  if (totals.games() == 0) {
    return;
  }
  CsvListing listing{.games = {.totals = totals,
                               .first = names_.entrant(a, version_a),
                               .second = names_.entrant(b, version_b),
                               .has_group = !file_.id(group).empty()},
                     .points = points.value_or(CsvPoints())};
  // Two spellings may turn out to be one name.
  if (listing.games.first == listing.games.second) {
    self_play_.add(file_.line());
    return;
  }
  listing.games.scenario = names_.scenario();
  listing.seat = file_.layout().sides.kind == CsvSides::Kind::seats ? 0 : sides.seat_of_a();
  listing.owner = sides.owner_of_row();
  repeats_.add(listing);
}

void CsvGames::finish() {
  repeats_.finish();
  unplayed_.tell(file_, "game", "games", "without a result");
  self_play_.tell(file_, "row", "rows", "of a bot against itself");
}

void CsvGames::for_each_match(const Results::Visitor& visit) const {
  // These groups count down, so that none shares a number with a group of rows for each bot.
  std::int64_t group = 0;
  std::optional<std::int64_t> group_key;
  repeats_.for_each_once([&](const SortKey& key, const CsvPairGames& games) {
    group -= key.group != group_key ? 1 : 0;
    group_key = key.group;
    const std::size_t scenario = names_.final_scenario(games.scenario);
    const auto& [wins, draws, losses] = games.totals;
    for (const auto& [count, score] :
         {std::pair(wins, 1.0), std::pair(draws, 0.5), std::pair(losses, 0.0)}) {
      // The lower place is the better, so each bot's place is the other's score.
      const std::array<Results::Seat, 2> seats{
          {{{games.first, 1 - score}}, {{games.second, score}}}};
      for (std::int32_t game = 0; game < count; ++game) {
        group -= games.has_group ? 0 : 1;
        visit({group, scenario, seats});
      }
    }
  });
}

}  // namespace snakeladder
