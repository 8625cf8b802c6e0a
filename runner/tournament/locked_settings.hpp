#pragma once

#include "runner/stored/settings.hpp"

namespace snakeladder {

// Once a database holds or awaits a match, only a config with the same settings may add to it.

// Opens the file to read if it is a database that holds or awaits matches.
std::optional<Database> read_if_used(const fs::path& file);

// Throws std::invalid_argument if the database holds matches of other locked settings, or is for
// another command. `run`, `ladder` and `submit` share their files, and the others each have their
// own.
void require_same_settings(const Database& database, const Config& config,
                           std::string_view command);

// Writes the config's settings, and places stored matches again if rank_by has changed. Call it in
// a transaction, after require_same_settings.
void adopt_settings(Database& database, const Config& config);

// Gives the folder that has a folder for each job that `submit` has sent to Slurm.
inline fs::path jobs_folder_of(const fs::path& database) { return database.string() + ".shards"; }
constexpr const char* job_plan_name = "plan.sqlite";

}  // namespace snakeladder
