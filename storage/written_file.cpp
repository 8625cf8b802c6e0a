#include "storage/written_file.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

namespace snakeladder {

fs::path free_name_near(const fs::path& file, std::string_view tag) {
  fs::path folder = file.parent_path();
  for (std::error_code error; !fs::is_directory(folder, error) && folder.has_relative_path();) {
    folder = folder.parent_path();
  }
  for (int number = 1;; ++number) {
    fs::path name = folder / fmt::format("{}.{}{}.db", file.stem().string(), tag,
                                         number > 1 ? fmt::format("-{}", number) : "");
    if (!fs::exists(fs::symlink_status(name))) {
      return name;
    }
  }
}

WrittenFile::WrittenFile(const fs::path& path, RunnerLock lock, bool has_log)
    : path_(path), lock_(std::move(lock)) {
  const fs::path real = fs::canonical(path);
  for (const char* ending : {"", "-wal", "-shm"}) {
    if (const auto file = FileIdentity::of(real.string() + ending)) {
      files_.push_back(*file);
    }
  }
  if (has_log && files_.size() == 3) {
    watch_ = std::make_unique<FileWatch>(real);
  }
}

bool WrittenFile::has_moved() const { return std::ranges::any_of(files_, &FileIdentity::is_gone); }

std::int64_t WrittenFile::pages_in_log() const { return has_log() ? watch_->pages_in_log() : 0; }

std::int64_t WrittenFile::log_bytes() const {
  std::error_code error;
  const std::uintmax_t bytes = has_log() ? fs::file_size(files_[1].path, error) : 0;
  return error ? 0 : static_cast<std::int64_t>(bytes);
}

bool WrittenFile::drop_log_if_overwritten(const SqliteConnection& connection) {
  if (has_log() && !is_overwritten_ && watch_->finds_overwritten()) {
    is_overwritten_ = true;
    connection.leave_log_when_closed();
    // A program that still has the log open would otherwise apply it when it closes.
    if (std::error_code ignored; !files_[1].is_gone()) {
      fs::resize_file(files_[1].path, 0, ignored);
    }
    remove_companions();
  }
  return is_overwritten_;
}

void WrittenFile::checkpoint(const SqliteConnection& connection) {
  if (!has_log()) {
    return;
  }
  // SQLite would begin with this slow step, during which an overwriting would go unseen.
  watch_->sync_log();
  const bool is_overwritten = drop_log_if_overwritten(connection);
  if (!is_overwritten) {
    connection.checkpoint();
    drop_log_if_overwritten(connection);
  }
}

void WrittenFile::remove_companions() const {
  for (const FileIdentity& companion : std::span(files_).subspan(1)) {
    if (std::error_code ignored; !companion.is_gone()) {
      fs::remove(companion.path, ignored);
    }
  }
}

fs::path WrittenFile::rescue_path() const { return free_name_near(files_.front().path, "rescued"); }

std::string WrittenFile::rescue(const SqliteConnection& connection) const {
  const FileIdentity& opened = files_.front();
  const bool is_gone = opened.is_gone();
  std::optional<fs::path> whole = lock_.present_path();
  const char* what = whole ? "was moved" : "was removed or replaced";
  if (!is_gone) {
    what = "lost its -wal or -shm file";
  }
  const bool is_whole_in_place = whole && connection.empty_the_log();
  if (!is_whole_in_place) {
    whole = rescue_path();
    const RunnerLock made(*whole, opened.mode);
    const SqliteConnection copy(whole.value(), SQLITE_OPEN_READWRITE);
    connection.copy_to(copy);
  }
  // A file that takes the old name must not take this log for its own.
  if (is_gone) {
    remove_companions();
  }
  return fmt::format("{} {} while it was in use; its {} matches are in {}", path_.string(), what,
                     connection.integer("SELECT count(*) FROM matches"), whole.value().string());
}

}  // namespace snakeladder
