#include "runner/cluster/job_folder.hpp"

#include "runner/base/files.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {

JobFolder JobFolder::make(const fs::path& database, const Config& config, std::int64_t shards) {
  fs::create_directories(jobs_folder_of(database));
  fs::path path;
  for (int number = 1;
       !fs::create_directory(path = jobs_folder_of(database) / std::to_string(number));) {
    ++number;
  }
  JobFolder job(path);
  write_file_whole(path / "config.toml", config.text, mode_for_readers_of(config.file));
  job.write_note("config-path", (config.folder / config.file.filename()).string());
  job.write_note("shards", std::to_string(shards));
  return job;
}

Config JobFolder::config() const {
  const auto text = note("config.toml");
  const auto file = note("config-path");
  if (!text || !file) {
    refuse("{} is not a job's folder; is it on a file system that the nodes share?",
           path_.string());
  }
  return parse_config(*text, *file, Need::full_table);
}

std::int64_t JobFolder::shards() const { return number("shards"); }

fs::path JobFolder::shard_file(std::int64_t task) const {
  return path_ / fmt::format("shard-{}.db", task);
}

std::vector<fs::path> JobFolder::shard_files() const {
  std::vector<fs::path> files;
  for (const fs::path& entry : fs::directory_iterator(path_)) {
    if (entry.filename().string().starts_with("shard-") && entry.extension() == ".db") {
      files.push_back(entry);
    }
  }
  return files;
}

void JobFolder::write_note(const std::string& name, std::string_view text) const {
  write_file_whole(path_ / name, text);
}

std::optional<std::string> JobFolder::note(const std::string& name) const {
  return read_if_present((path_ / name).c_str());
}

std::int64_t JobFolder::number(const std::string& name) const {
  return parse_integer(note(name).value_or("")).value_or(0);
}

}  // namespace snakeladder
