#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace snakeladder {

struct SlurmJob {
  std::string id;
  std::string cluster;  // empty for the local one
};

// These two change the environment, so no other thread may be running.

// Submits a script, which runs in its own folder. Throws std::runtime_error with Slurm's refusal.
SlurmJob sbatch(const std::filesystem::path& script, std::vector<std::string> arguments);

// Gives false only if Slurm says that the job has ended. A controller that does not answer may be
// back soon.
bool may_be_queued(const SlurmJob& job);

}  // namespace snakeladder
