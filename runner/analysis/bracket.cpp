#include "runner/analysis/bracket.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t bracket_width = 100;

std::int64_t seed_of(const ContestStandings& contest, EntrantId bot) {
  return std::ranges::find(contest.roster, bot) - contest.roster.begin() + 1;
}

// This holds one round's part of each line of the drawing: a name with its score, and the joint
// that leads to the next round.
struct BracketColumn {
  void put(std::size_t line, std::string name, std::string score) {
    cells[line] = {std::move(name), std::move(score)};
  }

  void append_to(std::vector<std::string>& lines, std::size_t most_width) const {
    std::size_t width = display_width(heading);
    for (const auto& [name, score] : cells) {
      width = std::max(width, std::min(most_width, display_width(name) + score.size()));
    }
    lines[0] += fmt::format("{:<{}}", heading, width + 4);
    for (std::size_t line = 0; line < cells.size(); ++line) {
      const auto& [name, score] = cells[line];
      const std::string_view shown =
          cut_to_width(name, std::max(width, score.size() + 4) - score.size());
      const std::size_t gap = width - std::min(width, display_width(shown) + score.size());
      lines[line + 1].append(shown).append(gap, ' ').append(score).append(joints[line]);
    }
  }

  std::string heading;
  std::vector<std::pair<std::string, std::string>> cells;
  std::vector<std::string_view> joints;
};

}  // namespace

Table bracket_table(const ContestStandings& contest, std::span<const std::string> names) {
  Table table{{{"round"},
               {"stage"},
               {"first"},
               {"first_seed"},
               {"first_score"},
               {"second"},
               {"second_seed"},
               {"second_score"},
               {"winner"},
               {"decided_by"}}};
  for (const auto& [round, stage, sides, scores, winner, decided_by] : contest.bracket) {
    Row& row = table.rows.emplace_back(Row{round, stage});
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const std::optional<EntrantId> bot = sides[side];
      row.insert(row.end(), {bot ? Value(names[index(*bot)]) : Value(),
                             bot ? Value(seed_of(contest, *bot)) : Value(),
                             scores ? Value((*scores)[side]) : Value()});
    }
    row.insert(row.end(), {winner ? Value(names[index(*winner)]) : Value(),
                           winner ? Value(decided_by) : Value()});
  }
  return table;
}

std::vector<std::string> draw_bracket(const ContestStandings& contest,
                                      std::span<const std::string> names) {
  if (!contest.bracket_is_one_tree) {
    Table duels = bracket_table(contest, names);
    for (const char* column : {"round", "first_seed", "second_seed"}) {
      erase_column(duels, column);
    }
    return aligned_lines(duels);
  }
  // A tree of n duels has n + 1 leaves, with a blank line between any two.
  const std::size_t height = 2 * (contest.bracket.size() + 1) - 1;
  const auto label = [&](std::optional<EntrantId> bot) {
    return bot ? fmt::format("{} {}", seed_of(contest, *bot), printable(names[index(*bot)])) : "?";
  };
  std::vector<BracketColumn> columns(contest.rounds + 1,
                                     {"champion", decltype(BracketColumn::cells)(height),
                                      std::vector<std::string_view>(height, "    ")});
  std::vector<std::string> remarks;
  std::size_t top = 0;
  for (const auto& [round, stage, sides, scores, winner, decided_by] : contest.bracket) {
    BracketColumn& column = columns[round];
    // The two sides of a duel lie this many lines above and below its winner.
    const std::size_t half = std::size_t{1} << round;
    const bool is_first_of_round = column.heading != stage;
    column.heading = stage;
    top = is_first_of_round ? half - 1 : top + 4 * half;
    const auto score = [of = scores](int side) {
      return of ? fmt::format(" {}", (*of)[side]) : "";
    };
    column.put(top, label(sides[0]), score(0));
    column.put(top + 2 * half, decided_by == "bye" ? "bye" : label(sides[1]), score(1));
    std::fill_n(column.joints.begin() + std::ptrdiff_t(top), 2 * half, " |  ");
    column.joints[top] = " .  ";
    column.joints[top + half] = " +- ";
    column.joints[top + 2 * half] = " '  ";
    if (winner && (decided_by == "seed" || decided_by == "forfeits")) {
      remarks.push_back(
          fmt::format("{}: level, so {} went through, {}", stage, printable(names[index(*winner)]),
                      decided_by == "seed" ? "as the better seed" : "on fewer forfeits"));
    }
  }
  columns.back().put(height / 2, label(contest.bracket.back().winner), "");
  std::vector<std::string> lines(height + 1);
  for (const BracketColumn& column : columns) {
    column.append_to(lines, std::max<std::size_t>(bracket_width / columns.size(), 20) - 4);
  }
  for (std::string& line : lines) {
    line.erase(line.find_last_not_of(' ') + 1);
  }
  lines.insert(lines.end(), remarks.begin(), remarks.end());
  return lines;
}

}  // namespace snakeladder
