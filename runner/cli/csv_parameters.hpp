#pragma once

#include "runner/analysis/csv_options.hpp"
#include "runner/cli/subcommand.hpp"

namespace snakeladder {

// Declares --columns and --encoding.
void declare_csv(Parameters& parameters, CsvOptions& options);

// Refuses those options for a source that is a database.
void require_no_csv_options(const CsvOptions& options, const std::string& source);

}  // namespace snakeladder
