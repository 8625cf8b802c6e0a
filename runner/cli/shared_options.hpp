#pragma once

#include "runner/analysis/ranking.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/tournament/driver.hpp"
#include "runner/web/report_json.hpp"

namespace snakeladder {

// -j, --for and --matches.
void declare_run_limits(Parameters& parameters, RunLimits& limits);
// --anchor, --prior, --scenario, --exclude and --all.
void declare_rating(Parameters& parameters, RankOptions& options);

// Declares --public and --private, and refuses the two together.
void declare_privacy(Parameters& parameters, const std::function<void(bool)>& set_public);
// Declares the options of ratings and of privacy, and --title.
void declare_page(Parameters& parameters, PageOptions& options);
void declare_exclude(Parameters& parameters, std::vector<std::string>& names);
// --by scenario.
void declare_by_scenario(Parameters& parameters, bool& by_scenario);

// The file that was named, or else tournament.toml, which must be there.
Config load_tournament(const std::optional<std::string>& file, Need need = Need::full_table);

// Whether a SOURCE is a CSV. A pipe cannot be looked at twice, and can only be one.
inline bool is_csv(const std::string& source) {
  return source == "-" || kind_of_file(source) == FileKind::other;
}

// A record is a table of one row. It prints as one object in JSON, where a table gives an array.
void add_field(Table& record, std::string name, Value value);
void print_record(const Table& record, OutputFormat format);

// Prints the ranking after playing, and returns the exit status.
int finish_with_ranking(const Database& database, OutputFormat format);

// Refuses an output file that is a config or a database, or in a folder that is missing.
void require_writable_output(const fs::path& output, const fs::path& database);

}  // namespace snakeladder
