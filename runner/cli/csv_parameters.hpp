#pragma once

#include "runner/cli/parameters.hpp"
#include "runner/csv/results.hpp"

namespace snakeladder {

// Says whether a SOURCE is a CSV. A pipe cannot be read twice, so it is taken for a CSV unseen.
bool is_csv(const std::string& source);

// Declares --columns and --encoding.
void declare_csv(Parameters& parameters, CsvOptions& options);

// Reads the results of a CSV, and refuses --config, which cannot apply to them.
Results read_csv_source(const std::string& source, const CsvOptions& options);

// Refuses --columns and --encoding for a source that is a database.
void require_no_csv_options(const CsvOptions& options, const std::string& source);

}  // namespace snakeladder
