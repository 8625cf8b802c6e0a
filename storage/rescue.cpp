// What a database does when its file is moved or overwritten while it is open to write.
//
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

bool Database::has_moved() const { return std::ranges::any_of(files_, &FileIdentity::is_gone); }

std::int64_t Database::pages_in_log() const { return has_log() ? watch_->pages_in_log() : 0; }

std::int64_t Database::log_bytes() const {
  std::error_code error;
  const std::uintmax_t bytes = has_log() ? fs::file_size(files_[1].path, error) : 0;
  return error ? 0 : static_cast<std::int64_t>(bytes);
}

bool Database::drop_log_if_overwritten() const {
  if (has_log() && !is_overwritten_ && watch_->finds_overwritten()) {
    is_overwritten_ = true;
    connection_.leave_log_when_closed();
    // A program that still has the log open would otherwise apply it when it closes.
    if (std::error_code ignored; !files_[1].is_gone()) {
      fs::resize_file(files_[1].path, 0, ignored);
    }
    remove_companions();
  }
  return is_overwritten_;
}

void Database::checkpoint() const {
  if (!has_log()) {
    return;
  }
  // SQLite would begin with this slow step, during which an overwriting would go unseen.
  watch_->sync_log();
  if (!drop_log_if_overwritten()) {
    connection_.checkpoint();
    drop_log_if_overwritten();
  }
}

void Database::remove_companions() const {
  for (const FileIdentity& companion : std::span(files_).subspan(1)) {
    if (std::error_code ignored; !companion.is_gone()) {
      fs::remove(companion.path, ignored);
    }
  }
}

Database Database::open_rescue_file() const {
  return open_to_write(free_name_near(files_.front().path), Journal::rollback, files_.front().mode);
}

std::string Database::rescue() const {
  const FileIdentity& opened = files_.front();
  const bool is_gone = opened.is_gone();
  std::optional<fs::path> whole = lock_.present_path();
  const char* what = whole ? "was moved" : "was removed or replaced";
  if (!is_gone) {
    what = "lost its -wal or -shm file";
  }
  if (!whole || !connection_.empty_the_log()) {
    whole = free_name_near(opened.path);
    const RunnerLock made(*whole, opened.mode);
    const SqliteConnection copy(*whole, SQLITE_OPEN_READWRITE);
    connection_.copy_to(copy);
  }
  // A file that takes the old name must not take this log for its own.
  if (is_gone) {
    remove_companions();
  }
  return fmt::format("{} {} while it was in use; its {} matches are in {}", path_.string(), what,
                     count_matches(), whole->string());
}

}  // namespace snakeladder
