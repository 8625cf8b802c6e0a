#include "runner/cluster/slurm.hpp"

#include <algorithm>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/sandbox/launcher.hpp"

namespace snakeladder {

SlurmJob sbatch(const fs::path& script, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"sbatch", "--parsable", "--chdir=" + script.parent_path().string()});
  arguments.push_back(script);
  const CommandOutput answer = run_tool(arguments);
  // The last line is "ID" or "ID;CLUSTER". A site's wrapper may put words of its own before that.
  const auto lines = split(trimmed(answer.output), '\n');
  const std::string_view last_line = lines.empty() ? "" : lines.back();
  const std::size_t semicolon = last_line.find(';');
  std::string_view id = last_line.substr(0, semicolon);
  id.remove_prefix(id.rfind(' ') + 1);
  if (answer.exit_code != 0 || !parse_integer(id)) {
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
