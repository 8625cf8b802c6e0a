#pragma once

#include "runner/base/table.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// Those of the view `results`.
std::vector<Column> result_columns();
Row result_row(const MatchRecord& match, std::size_t seat, const Entrant& entrant);

}  // namespace snakeladder
