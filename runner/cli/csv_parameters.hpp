#pragma once

#include "runner/cli/parameters.hpp"
#include "runner/csv/options.hpp"

namespace snakeladder {

// Says whether a SOURCE is a CSV. A pipe cannot be read twice, so it is taken for a CSV unseen.
bool is_csv(const std::string& source);

// Declares --columns and --encoding.
void declare_csv(Parameters& parameters, CsvOptions& options);

// Refuses those options for a source that is a database.
void require_no_csv_options(const CsvOptions& options, const std::string& source);

}  // namespace snakeladder
