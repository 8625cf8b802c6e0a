#pragma once

#include "runner/base/table.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// These give the first columns of the view `results`, which say what a seat achieved.
std::vector<Column> result_columns();
Row result_row(const MatchRecord& match, std::size_t seat, const Entrant& entrant);

// These are the columns of the view `results` that say under which conditions a seat played.
// `export` and `match` print them after those of result_columns().
std::vector<Column> condition_columns();
// `params` is a JSON object.
void append_conditions(Row& row, const Scenario& scenario, const std::string& params,
                       OutputFormat format);

// These are the last columns of the view `results`. `killer` is the entrant in the seat that
// `end` names, or null if it names none.
std::vector<Column> last_result_columns();
void append_last_results(Row& row, const SeatEnd& end, const Entrant* killer, const Rules& rules);

}  // namespace snakeladder
