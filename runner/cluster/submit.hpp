#pragma once

#include "runner/cluster/job_folder.hpp"
#include "runner/cluster/slurm.hpp"

namespace snakeladder {

struct SubmitRequest {
  fs::path database;
  std::int64_t shards = 1;
  bool skip_broken = false;
  std::vector<std::string> sbatch_arguments;
};

struct QueuedJobs {
  JobFolder folder;
  SlurmJob array_job;
  SlurmJob merge_job;
  std::int64_t matches = 0;
};

// Freezes the bots and submits a job array with a merge after it. It gives nothing if no match is
// missing.
std::optional<QueuedJobs> submit_to_slurm(const Config& config, const SubmitRequest& request);

// Shows progress until the merge has ended. Returns whether the plan is then complete.
bool wait_for(const QueuedJobs& queued, const fs::path& database);

}  // namespace snakeladder
