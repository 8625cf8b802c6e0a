#include "runner/analysis/rounds.hpp"

#include "runner/base/strings.hpp"

namespace snakeladder {

Table rounds_table(std::span<const ContestStandings::Sitting> sittings,
                   std::span<const std::string> names) {
  Table result{
      {{"round"}, {"table"}, {"bot"}, {"opponents"}, {"points", 2}, {"total", 2}, {"bye"}}};
  std::vector<double> totals(names.size());
  for (const auto& [round, table, seated] : sittings) {
    for (const auto& [bot, points] : seated) {
      std::vector<std::string_view> opponents;
      for (const auto& other : seated) {
        if (other.first != bot) {
          opponents.push_back(names[index(other.first)]);
        }
      }
      totals[index(bot)] += points;
      result.rows.push_back({round + 1, table ? Value(*table + 1) : Value(), names[index(bot)],
                             text_or_missing(joined(opponents)), points, totals[index(bot)],
                             !table.has_value()});
    }
  }
  return result;
}

std::vector<std::string> draw_rounds(std::span<const ContestStandings::Sitting> sittings,
                                     std::span<const std::string> names) {
  constexpr std::size_t most_lines = 60;
  // Only whole rounds are shown, so in a large field there may be none.
  const std::int64_t first_round =
      sittings.size() > most_lines ? sittings[sittings.size() - most_lines - 1].round + 1 : 0;
  Table shown{{{"round"}, {.name = "table", .holds_numbers = true}, {"points"}}};
  for (const auto& [round, table, seated] : sittings) {
    if (round < first_round) {
      continue;
    }
    auto best_first = seated;
    std::ranges::stable_sort(best_first, std::greater(), &std::pair<EntrantId, double>::second);
    std::vector<std::string> results;
    results.reserve(best_first.size());
    for (const auto& [bot, points] : best_first) {
      results.push_back(fmt::format("{} {:.2f}", names[index(bot)], points));
    }
    shown.rows.push_back({round + 1, table ? Value(*table + 1) : Value("bye"), joined(results)});
  }
  std::vector<std::string> lines =
      shown.rows.empty() ? std::vector<std::string>() : aligned_lines(shown);
  if (first_round > 0) {
    lines.emplace_back("`snakeladder stats --table rounds` lists all rounds");
  }
  return lines;
}

}  // namespace snakeladder
