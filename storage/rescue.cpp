// SQLite knows its log by the name that the database had when it was opened. If the file moves,
// SQLite writes on, and at the end leaves the log, with all that is in it, under the old name.
#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

#include "storage/database.hpp"

namespace snakeladder {
namespace {

// Beside where the file was, or if that folder has gone too, in the first that is there above it.
fs::path free_name_near(const fs::path& lost) {
  fs::path folder = lost.parent_path();
  for (std::error_code error; !fs::is_directory(folder, error) && folder.has_relative_path();) {
    folder = folder.parent_path();
  }
  for (int number = 1;; ++number) {
    fs::path name = folder / fmt::format("{}.rescued{}.db", lost.stem().string(),
                                         number > 1 ? fmt::format("-{}", number) : "");
    if (!fs::exists(fs::symlink_status(name))) {
      return name;
    }
  }
}

}  // namespace

// A log is cut short now and then. Nothing here makes the file itself smaller.
bool Database::has_moved() const {
  return files_.front().look() != FileIdentity::State::there ||
         std::any_of(files_.begin() + 1, files_.end(),
                     [](FileIdentity& log) { return log.look() == FileIdentity::State::gone; });
}

std::int64_t Database::log_bytes() const {
  std::error_code error;
  const std::uintmax_t bytes = has_log() ? fs::file_size(files_[1].path, error) : 0;
  return error ? 0 : static_cast<std::int64_t>(bytes);
}

std::string Database::rescue() const {
  using enum FileIdentity::State;
  FileIdentity& opened = files_.front();
  const FileIdentity::State state = opened.look();
  if (state == shrunk) {
    return fmt::format(
        "{} was emptied or overwritten by another program while it was in use, which has destroyed "
        "its matches",
        path_.string());
  }
  std::optional<fs::path> whole = lock_.present_path();
  const char* what = whole ? "was moved" : "was removed or replaced";
  if (state == there) {
    what = "lost its -wal or -shm file";
  }
  if (!whole || !connection_.empty_the_log()) {
    const RunnerLock made(whole.emplace(free_name_near(opened.path)), opened.mode);
    const SqliteConnection copy(*whole, SQLITE_OPEN_READWRITE);
    connection_.copy_to(copy);
  }
  // A file that takes the old name must not take this log for its own.
  for (FileIdentity& companion : std::span(files_).subspan(1)) {
    if (std::error_code error; state == gone && companion.look() != gone) {
      fs::remove(companion.path, error);
    }
  }
  return fmt::format("{} {} while it was in use; its {} matches are in {}", path_.string(), what,
                     count_matches(), whole->string());
}

}  // namespace snakeladder
