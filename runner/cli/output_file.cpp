#include "runner/cli/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>

#include "runner/base/strings.hpp"
#include "storage/database_file.hpp"

namespace snakeladder {
namespace {

// A config may have any name, so one without the usual ending is known by its bots.
bool holds_config(const fs::path& file) {
  constexpr std::uintmax_t largest_config = 16U << 20U;
  if (fs::file_size(file) > largest_config) {
    return false;
  }
  std::ifstream text(file);
  for (std::string line; std::getline(text, line);) {
    if (trimmed(line).starts_with("[[bot]]")) {
      return true;
    }
  }
  return false;
}

// The name counts too, since the command itself may be about to make that database.
bool is_config_or_database(const fs::path& file) {
  if (file.extension() == ".toml" || file.extension() == ".db") {
    return true;
  }
  if (!fs::is_regular_file(file)) {
    return false;
  }
  const FileKind kind = kind_of_file(file);
  return kind == FileKind::tournament || kind == FileKind::other_sqlite || holds_config(file);
}

// SQLite keeps a database's latest matches in files such as tournament.db-wal.
fs::path without_companion_ending(const fs::path& file) {
  const std::string name = file;
  for (const std::string_view ending : companion_endings) {
    if (name.ends_with(ending)) {
      return name.substr(0, name.size() - ending.size());
    }
  }
  return file;
}

// Follows links. The file need not exist, and the name of a pipe may lead nowhere.
fs::path real_path_of(const fs::path& file) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::current_path() / file, error);
  return error ? fs::current_path() / file : real;
}

// With `-o /dev/stdout >> log`, replacing the file would lose what the log holds.
bool is_open_as_standard_stream(const fs::path& file) {
  std::error_code error;
  return fs::equivalent(file, "/proc/self/fd/1", error) ||
         fs::equivalent(file, "/proc/self/fd/2", error);
}

}  // namespace

void require_writable_output(const fs::path& output, std::span<const fs::path> inputs) {
  const fs::path file = real_path_of(output);
  std::error_code error;
  if (!file.has_filename() || fs::is_directory(file, error) ||
      !fs::is_directory(file.parent_path(), error)) {
    refuse("{} is a folder, or is in one that does not exist", output.string());
  }
  if (is_config_or_database(file) || is_config_or_database(without_companion_ending(file))) {
    refuse("{} is a tournament's config or database; name another file with -o", output.string());
  }
  for (const fs::path& input : inputs) {
    if (real_path_of(input) == file || fs::equivalent(input, file, error)) {
      refuse("{} is a file that this command reads; name another with -o", output.string());
    }
  }
}

OutputFile::OutputFile(fs::path path, std::vector<fs::path> inputs)
    : path_(std::move(path)), inputs_(std::move(inputs)) {
  require_writable_output(path_, inputs_);
  const bool is_stream =
      is_open_as_standard_stream(path_) || (fs::exists(path_) && !fs::is_regular_file(path_));
  if (!is_stream) {
    // The draft may lie in a bot's folder, where a name that starts with .# is no part of the bot.
    draft_ =
        draft_folder_.emplace(real_path_of(path_).parent_path(), ".#snakeladder-").path() / "draft";
  }
  const Descriptor file =
      Descriptor::open(is_stream ? path_ : draft_, O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY);
  if (dup2(file.get(), STDOUT_FILENO) < 0) {
    throw_errno("cannot write to " + path_.string());
  }
}

void OutputFile::commit() const {
  if (draft_.empty()) {
    return;
  }
  // A command may run for days, and a database may have taken the name meanwhile.
  require_writable_output(path_, inputs_);
  const fs::path file = real_path_of(path_);
  if (fs::exists(file)) {
    copy_mode_and_owner(file, draft_);
  }
  fs::rename(draft_, file);
}

}  // namespace snakeladder
