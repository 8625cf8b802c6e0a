#pragma once

#include "runner/base/table.hpp"
#include "storage/records.hpp"

namespace snakeladder {

// These give the first columns of the view `results`, which say what a seat achieved.
std::vector<Column> result_columns();
Row result_row(const MatchRecord& match, std::size_t seat, const Entrant& entrant);

}  // namespace snakeladder
