#include "storage/file_watch.hpp"

#include <unistd.h>

#include <cstring>

namespace snakeladder {
namespace {

// These offsets in the -shm file are part of SQLite's file format (its page "WAL-mode File
// Format").
constexpr std::size_t last_frame_at = 16;
constexpr std::size_t salt_at = 32;
constexpr std::size_t frames_copied_at = 96;
constexpr std::size_t checkpoint_lock_at = 121;
constexpr std::size_t frames_attempted_at = 128;

// The first page of every table lies in here, so it differs between any two states of a run.
constexpr std::size_t watched_bytes = std::size_t{160} << 10U;

}  // namespace

FileWatch::FileWatch(const fs::path& path)
    : index_path_(path.string() + "-shm"),
      file_(path),
      log_(path.string() + "-wal"),
      index_(index_path_),
      last_(look()) {}

std::string FileWatch::checkpoint_mark() const {
  return index_.read(salt_at, 8) + index_.read(frames_copied_at, 4) +
         index_.read(frames_attempted_at, 4);
}

std::optional<FileWatch::Look> FileWatch::look() const {
  try {
    Look now{checkpoint_mark(), file_.size(), file_.read(0, watched_bytes)};
    const bool is_in_checkpoint =
        index_.is_locked_at(checkpoint_lock_at) || checkpoint_mark() != now.checkpoint_mark;
    // Once the index is removed, other programs make their own, and leave their marks there.
    if (is_in_checkpoint || !index_.is(index_path_)) {
      return std::nullopt;
    }
    return now;
  } catch (const std::system_error&) {
    // A disk that fails to answer is no proof of overwriting.
    return std::nullopt;
  }
}

bool FileWatch::finds_overwritten() {
  std::optional<Look> now = look();
  if (!now) {
    return false;
  }
  if (last_ && last_->checkpoint_mark == now->checkpoint_mark) {
    return now->size != last_->size || now->first_pages != last_->first_pages;
  }
  last_ = std::move(now);
  return false;
}

std::int64_t FileWatch::pages_in_log() const {
  std::uint32_t pages = 0;
  const std::string bytes = index_.read(last_frame_at, sizeof pages);
  std::memcpy(&pages, bytes.data(), bytes.size());
  return pages;
}

void FileWatch::sync_log() const { fdatasync(log_.fd()); }

}  // namespace snakeladder
