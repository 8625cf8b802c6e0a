#pragma once

#include "runner/base/table.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// These are the columns of the view `results` that say under which conditions a seat played.
// `export` and `match` print them after those of result_columns().
std::vector<Column> condition_columns();
// `params` is a JSON object.
void append_conditions(Row& row, const Scenario& scenario, const std::string& params,
                       OutputFormat format);

}  // namespace snakeladder
