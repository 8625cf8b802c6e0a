#include "runner/analysis/result_rows.hpp"

#include <nlohmann/json.hpp>

#include "engine/types.hpp"

namespace snakeladder {

std::vector<Column> result_columns() {
  return {{"match_id"}, {"group_id"}, {"round"},         {"seed"},    {"seat"},
          {"bot"},      {"version"},  {"place"},         {"length"},  {"peak_length"},
          {"apples"},   {"kills"},    {"ferret_visits"}, {"sprints"}, {"crossings"},
          {"death"},    {"died_at"},  {"ticks"},         {"cpu_ms"}};
}

Row result_row(const MatchRecord& match, std::size_t seat, const Entrant& entrant) {
  const SeatRecord& record = match.seats[seat];
  const auto whole = [](auto number) { return Value(static_cast<std::int64_t>(number)); };
  const bool died = record.death != Death::none;
  return {number(match.id),
          number(match.group),
          match.round,
          number(match.seed),
          whole(seat),
          entrant.name,
          entrant.version,
          whole(record.place),
          whole(record.length),
          whole(record.peak_length),
          whole(record.apples),
          whole(record.kills),
          whole(record.ferret_visits),
          whole(record.sprints),
          whole(record.crossings),
          died ? Value(std::string(name(record.death))) : Value(),
          died ? whole(record.died_at) : Value(),
          whole(match.ticks),
          static_cast<double>(record.cpu_us) / 1000};
}

std::vector<Column> condition_columns() {
  return {{"scenario"}, {"players"}, {"width"}, {"height"}, {"params"}};
}

void append_conditions(Row& row, const Scenario& scenario, const std::string& params,
                       OutputFormat format) {
  // Text that is no JSON stays text, so that a damaged file cannot break the output.
  const bool is_object =
      format == OutputFormat::json && (params == "{}" || nlohmann::json::accept(params));
  row.insert(row.end(), {scenario.name, std::int64_t{scenario.players},
                         std::int64_t{scenario.rules.width}, std::int64_t{scenario.rules.height},
                         is_object ? Value(JsonObject{params}) : Value(params)});
}

std::vector<Column> last_result_columns() {
  return {{"killed_by"}, {"ferret_algorithm"}, {"board_apples"}, {"max_ticks"}};
}

void append_last_results(Row& row, const SeatEnd& end, const Entrant* killer, const Rules& rules) {
  const std::string_view algorithm =
      end.algorithm ? algorithm_names[static_cast<unsigned>(*end.algorithm)] : "";
  row.insert(row.end(),
             {killer != nullptr ? Value(killer->name) : Value(), text_or_missing(algorithm),
              std::int64_t{rules.apples}, std::int64_t{rules.max_ticks}});
}

}  // namespace snakeladder
