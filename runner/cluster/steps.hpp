#pragma once

#include "runner/cluster/job_folder.hpp"

namespace snakeladder {

// `submit` queues two steps: an array of tasks that play, and a job that collects their shards.

// The collecting job writes this note when it is done.
constexpr const char* merged_note = "merged";
// This note says which shards were kept out of the database, and why.
constexpr const char* held_back_note = "held-back.txt";
// Names the note in which a task counts its matches.
std::string progress_note(std::int64_t task);

// Plays one shard with the frozen bots, and goes on from there if Slurm starts it again.
void play_task(const fs::path& database, const JobFolder& job, std::int64_t task, Config config,
               const Layers& layers);

// Merges the job's shards into the database and removes them. Throws if a task is still running.
// A shard with too many forfeits is held back under another name, and then the result is false.
bool collect_shards(const fs::path& database, const JobFolder& job);

}  // namespace snakeladder
