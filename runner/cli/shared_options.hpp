#pragma once

#include "runner/cli/subcommand.hpp"
#include "runner/report/ranking.hpp"
#include "runner/tournament/sitting.hpp"

namespace snakeladder {

// -j and --for, and --matches if `counts_matches`.
void declare_effort(Parameters& parameters, Effort& effort, bool counts_matches);
// --anchor, --prior and --all.
void declare_rating(Parameters& parameters, RankOptions& options);

// The file that was named, or else tournament.toml, which must be there.
Config load_tournament(const std::optional<std::string>& file);

// Prints the ranking after playing, and returns the exit status.
int finish_with_ranking(const Database& database, OutputFormat format);

// Refuses an output file that is a config or a database, or in a folder that is missing.
void require_writable_output(const fs::path& output, const fs::path& database);

}  // namespace snakeladder
