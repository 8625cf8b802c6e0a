#include "runner/analysis/sweep_table.hpp"

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

Row row_of_candidate(const SweepRow& candidate, Objective objective) {
  const auto& [bot, version, params, part, figures] = candidate;
  const std::optional<Gain>& gain = figures.gain;
  return {bot,
          JsonObject{params_json(params)},
          figures.matches,
          figures.score,
          gain ? Value(gain->size) : Value(),
          gain ? Value(gain->error) : Value(),
          part,
          gain ? text_or_missing(name(gain->bound)) : Value(),
          figures.forfeits.first.total(),
          figures.forfeits.opponents.total(),
          version,
          is_margin(objective) ? Value(figures.margin) : Value(),
          std::string(name(objective)),
          std::string(unit_of(objective))};
}

void show_digits_of_errors(Table& table, std::span<const SweepRow> rows) {
  double largest_error = 0;
  for (const SweepRow& row : rows) {
    largest_error = std::max(largest_error, row.figures.gain.value_or(Gain()).error);
  }
  for (const char* column : {"gain", "gain_error", "margin"}) {
    table.columns[column_named(table, column)].decimals =
        largest_error > 0 ? decimals_for_margin(largest_error) : 3;
  }
}

// The names show what was varied, and a bound takes the place of a gain and its error.
void shorten_for_people(Table& table, std::span<const SweepRow> rows, Objective objective) {
  bool has_forfeits = false;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const SweepScheduler::Figures& figures = rows[at].figures;
    has_forfeits = has_forfeits || figures.forfeits.all().total() > 0;
    if (figures.gain && figures.gain->bound != Bound::none) {
      table.rows[at][column_named(table, "gain")] = describe(advantage_in_elo(*figures.gain));
      table.rows[at][column_named(table, "gain_error")] = Value();
    }
  }
  for (const char* column : {"params", "bound", "version", "objective"}) {
    erase_column(table, column);
  }
  if (is_margin(objective)) {
    show_digits_of_errors(table, rows);
  } else {
    erase_column(table, "margin");
    erase_column(table, "unit");
  }
  if (!has_forfeits) {
    erase_column(table, "forfeits");
    erase_column(table, "opponent_forfeits");
  }
}

}  // namespace

Table sweep_table(std::span<const SweepRow> rows, Objective objective, std::string_view part_name,
                  OutputFormat format) {
  Table table{{{"bot"},
               {"params"},
               {"matches"},
               {"score", 3},
               {"gain"},
               {"gain_error"},
               {"scenario"},
               {"bound"},
               {"forfeits"},
               {"opponent_forfeits"},
               {"version"},
               {"margin"},
               {"objective"},
               {"unit"}}};
  for (const SweepRow& row : rows) {
    table.rows.push_back(row_of_candidate(row, objective));
  }
  if (part_name.empty()) {
    erase_column(table, "scenario");
  } else {
    table.columns[column_named(table, "scenario")].name = part_name;
  }
  if (format == OutputFormat::table) {
    shorten_for_people(table, rows, objective);
  }
  return table;
}

std::string describe_best_candidate(std::span<const SweepRow> rows, Objective objective) {
  const auto has_gain = [](const SweepRow& row) { return row.figures.gain.has_value(); };
  if (rows.empty() || std::ranges::none_of(rows.subspan(1), has_gain)) {
    return "This sweep has compared no two candidates yet";
  }
  const auto gain_in = [](const SweepRow& row) { return row.figures.gain.value_or(Gain()); };
  const SweepRow& best =
      *std::ranges::max_element(rows, {}, [&](const SweepRow& row) { return gain_in(row).size; });
  if (&best == &rows.front()) {
    return fmt::format("No candidate has a gain over the first, {}", best.bot);
  }
  const Gain gain = gain_in(best);
  return fmt::format("{} has the highest gain over the first candidate, {}: {}{}", best.bot,
                     rows.front().bot, describe(gain, objective),
                     gain.size > gain.error ? "" : ", which is not shown to be better");
}

std::vector<std::string> doubts_about_sweep(std::span<const SweepRow> rows, Objective objective) {
  const auto is_lopsided = [](const SweepRow& row) {
    return std::abs(row.figures.score - 0.5) > 0.47;
  };
  const auto has_forfeited = [](const SweepRow& row) {
    return row.figures.forfeits.first.total() > 0;
  };
  if (objective == Objective::score || objective == Objective::win) {
    if (std::ranges::all_of(rows, is_lopsided)) {
      return {
          "these opponents win or lose nearly every match, so they tell the candidates "
          "apart badly; name closer ones with --against"};
    }
  } else if (objective != Objective::survival && std::ranges::any_of(rows, has_forfeited)) {
    return {
        "a forfeit cuts a match short, which can flatter the margin of a candidate that "
        "would have fallen behind; see the column forfeits"};
  }
  return {};
}

std::string describe_unplayed_sweep(std::int64_t matches_left) {
  return fmt::format("up to {} still to play; the same command goes on from here",
                     counted(matches_left, "match is", "matches are"));
}

}  // namespace snakeladder
