#include "runner/cli/result_table.hpp"

#include <nlohmann/json.hpp>

namespace snakeladder {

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

}  // namespace snakeladder
