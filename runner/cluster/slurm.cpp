#include "runner/cluster/slurm.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/sandbox/launcher.hpp"

namespace snakeladder {
namespace {

// Slurm's tools take options from the environment. These ones are meant for the user's own jobs,
// and would break ours. They would make the merge an array, keep sbatch from returning, take the
// errors out of the logs, or name an input that the job's folder lacks. The rest, such as the
// partition and the account, hold for our jobs too.
void forget_unfit_sbatch_options() {
  for (const char* name : {"SBATCH_ARRAY_INX", "SBATCH_WAIT", "SBATCH_ERROR", "SBATCH_INPUT"}) {
    unsetenv(name);
  }
}

// Each of these filters or reshapes the list of jobs, so a waiting job could seem to have ended.
void forget_squeue_options() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const std::string_view variable = *entry; variable.starts_with("SQUEUE_")) {
      names.emplace_back(variable.substr(0, variable.find('=')));
    }
  }
  for (const std::string& name : names) {
    unsetenv(name.c_str());
  }
}

}  // namespace

SlurmJob sbatch(const fs::path& script, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"sbatch", "--parsable", "--chdir=" + script.parent_path().string()});
  arguments.push_back(script);
  forget_unfit_sbatch_options();
  const CommandOutput answer = run_tool(arguments);
  // The last line is "ID" or "ID;CLUSTER". A site's wrapper may put words of its own before that.
  const auto lines = split(trimmed(answer.output), '\n');
  const std::string_view last_line = lines.empty() ? "" : lines.back();
  const std::size_t semicolon = last_line.find(';');
  std::string_view id = last_line.substr(0, semicolon);
  id.remove_prefix(id.rfind(' ') + 1);
  // With --wait, sbatch prints the id and later exits as the job did. Such a job may have played.
  const bool was_taken = answer.exit_code == 0 || last_line.starts_with(id);
  if (!was_taken || !parse_integer(id)) {
    throw std::runtime_error(
        fmt::format("sbatch {}:{}", answer.exit_code != 0 ? "refused the job" : "printed no job id",
                    quoted_tail(answer.output + answer.errors, 30)));
  }
  if (!trimmed(answer.errors).empty()) {
    say_text(trimmed(answer.errors));
  }
  const bool names_cluster = semicolon != std::string_view::npos;
  return {std::string(id),
          std::string(names_cluster ? trimmed(last_line.substr(semicolon + 1)) : "")};
}

bool may_be_queued(const SlurmJob& job) {
  // Without --all, jobs in hidden partitions are left out.
  std::vector<std::string> words{"squeue", "--all", "--noheader", "--format=%i",
                                 "--jobs=" + job.id};
  if (!job.cluster.empty()) {
    words.push_back("--clusters=" + job.cluster);
  }
  forget_squeue_options();
  try {
    const CommandOutput answer = run_tool(words);
    // With --clusters it names the cluster first, header or not.
    const auto is_job = [](std::string_view line) {
      return !trimmed(line).empty() && !line.starts_with("CLUSTER:");
    };
    return answer.exit_code == 0 ? std::ranges::any_of(split(answer.output, '\n'), is_job)
                                 : answer.errors.find("Invalid job id") == std::string::npos;
  } catch (const Unrunnable&) {
    return true;
  }
}

}  // namespace snakeladder
