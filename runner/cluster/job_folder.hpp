#pragma once

#include "runner/tournament/locked_settings.hpp"

namespace snakeladder {

// One Slurm job's files, beside the database: all that its tasks need, fixed when it is made, and
// all that they write. No two machines ever write one file.
class JobFolder {
 public:
  explicit JobFolder(fs::path path) : path_(std::move(path)) {}

  static JobFolder make(const fs::path& database, const Config& config, std::int64_t shards);

  const fs::path& path() const { return path_; }
  Config config() const;
  std::int64_t shards() const;

  // The catalog, and the ids of the matches that were stored when it was submitted.
  fs::path plan_file() const { return path_ / job_plan_name; }
  fs::path shard_file(std::int64_t task) const;
  std::vector<fs::path> shard_files() const;

  // Notes are small files that hold one value.
  void write_note(const std::string& name, std::string_view text) const;
  std::optional<std::string> note(const std::string& name) const;
  std::int64_t number(const std::string& name) const;

 private:
  fs::path path_;
};

}  // namespace snakeladder
