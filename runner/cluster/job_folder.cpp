#include "runner/cluster/job_folder.hpp"

#include "runner/base/files.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// Making a folder is atomic, so two commands at once get different numbers.
fs::path make_numbered_folder(const fs::path& parent) {
  fs::create_directories(parent);
  for (int number = 1;; ++number) {
    fs::path path = parent / std::to_string(number);
    const bool is_new = fs::create_directory(path);
    if (is_new) {
      return path;
    }
  }
}

}  // namespace

JobFolder JobFolder::make(const fs::path& database, const Config& config, std::int64_t shards) {
  const fs::path path = make_numbered_folder(jobs_folder_of(database));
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
  return parse_config(*text, *file, Need::tables_of_format);
}

std::int64_t JobFolder::shards() const { return number("shards"); }

void JobFolder::save_yardstick(double speed) const {
  write_note("yardstick", fmt::format("{}", speed));
}

double JobFolder::yardstick() const {
  return parse_number(note("yardstick").value_or("")).value_or(1);
}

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
