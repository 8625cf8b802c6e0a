#pragma once

#include "runner/analysis/ranking.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/config/factors.hpp"
#include "runner/tournament/driver.hpp"
#include "runner/web/report_json.hpp"

namespace snakeladder {

constexpr const char* default_database_name = "tournament.db";

// Declares DB, the database that a command reads. `database` starts as the default.
void declare_database(Parameters& parameters, fs::path& database);
// Declares CONFIG and --config, which are two ways to name the tournament to play, and --db.
void declare_tournament(Parameters& parameters, std::string_view help,
                        std::optional<std::string>& config, std::optional<std::string>& database);
// Declares -j, --for and --matches.
void declare_run_limits(Parameters& parameters, RunLimits& limits);
// Declares --on.
void declare_machines(Parameters& parameters, std::string_view help,
                      std::vector<std::string>& names);
// Declares --anchor, --prior, --scenario, --config, --exclude and --all.
void declare_rating(Parameters& parameters, RankOptions& options);
void declare_scenarios(Parameters& parameters, ScenarioChoice& choice);
// Declares --public and --private, and refuses the two together.
void declare_privacy(Parameters& parameters, const std::function<void(bool)>& set_public);
// Declares --as.
void declare_author(Parameters& parameters, std::optional<std::string>& name);
// Declares the options of ratings and of privacy, and --title.
void declare_page(Parameters& parameters, PageOptions& options);
void declare_since(Parameters& parameters, std::optional<std::int64_t>& since_ms);
// Declares --config for a command that reads results.
void declare_rulings(Parameters& parameters);
// Declares --exclude and --config, which are the two ways to leave bots out.
void declare_exclude(Parameters& parameters, std::vector<std::string>& names);
// Declares --by.
void declare_grouping(Parameters& parameters, Grouping& grouping);

// Loads the file that was named, or else tournament.toml, which must be there.
Config load_tournament(const std::optional<std::string>& file, Need need = Need::full_table);

// A record is a table of one row, which starts as empty_record(). It prints as one object in JSON,
// where a table gives an array.
inline Table empty_record() { return {{}, {Row()}}; }
void add_field(Table& record, std::string_view name, Value value);
void print_record(const Table& record, OutputFormat format);

// Prints the ranking after playing, and returns the exit status.
int finish_with_ranking(const Database& database, OutputFormat format);

}  // namespace snakeladder
