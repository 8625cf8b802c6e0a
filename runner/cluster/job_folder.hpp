#pragma once

#include "runner/tournament/locked_settings.hpp"

namespace snakeladder {

// The folder of one use of `submit`, beside the database. It holds what the tasks need, which is
// fixed when it is made, and all that they write. No two machines ever write one file.
class JobFolder {
 public:
  explicit JobFolder(fs::path path) : path_(std::move(path)) {}

  static JobFolder make(const fs::path& database, const Config& config, std::int64_t shards);

  const fs::path& path() const { return path_; }
  Config config() const;
  std::int64_t shards() const;
  // The yardstick is the speed of the machine on which the job was submitted.
  void save_yardstick(double speed) const;
  double yardstick() const;

  // This file holds the database's catalog, and the ids that were stored at the time of submitting.
  fs::path plan_file() const { return path_ / job_plan_name; }
  fs::path shard_file(std::int64_t task) const;
  std::vector<fs::path> shard_files() const;

  // Notes are small files that hold one value.
  void write_note(const std::string& name, std::string_view text) const;
  std::optional<std::string> note(const std::string& name) const;
  // Reads a note as a number, which is 0 if the note is missing.
  std::int64_t number(const std::string& name) const;

 private:
  fs::path path_;
};

}  // namespace snakeladder
