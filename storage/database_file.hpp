#pragma once

#include <array>
#include <filesystem>
#include <optional>

namespace snakeladder {

namespace fs = std::filesystem;

// These look at a database's file without SQLite. Closing any descriptor of a file drops all of
// the process's POSIX locks on it, SQLite's too, so none of them may be used on a file that the
// process has open as a Database, unless keep_open was called first.

enum class FileKind : std::uint8_t { missing_or_empty, tournament, other_sqlite, other };

FileKind kind_of_file(const fs::path& path);

// Throws std::invalid_argument unless it is a tournament in a format that this release reads.
void require_tournament(const fs::path& path);
void refuse_newer_format(const fs::path& path, std::int64_t version);

bool has_older_format(const fs::path& path);
bool uses_write_ahead_log(const fs::path& path);
bool is_on_network_file_system(const fs::path& path);

// Whether another process holds its RunnerLock.
bool has_runner(const fs::path& path);
// From now on the functions above look at this file through one descriptor, which stays open until
// another file is kept.
void keep_open(const fs::path& path);

// SQLite's companion files, by their endings.
constexpr std::array<const char*, 3> companion_endings{"-wal", "-shm", "-journal"};

// The file that a name stood for at one time.
struct FileIdentity {
  static std::optional<FileIdentity> of(const fs::path& path);

  enum class State : std::uint8_t { there, shrunk, gone };
  // `shrunk`: smaller than at an earlier look.
  State look();

  fs::path path;
  std::uint64_t device;
  std::uint64_t inode;
  fs::perms mode;
  std::int64_t largest_size;
};

// Keeps other runners off a database. It is a lock on a byte that SQLite never locks, so it needs
// no file of its own, works across NFS, and ends with the process.
class RunnerLock {
 public:
  RunnerLock() = default;
  // Waits two seconds for another runner to go, then throws. A new file gets at most `mode`.
  explicit RunnerLock(const fs::path& path, fs::perms mode = fs::perms::all);
  RunnerLock(RunnerLock&& other) noexcept;
  RunnerLock& operator=(RunnerLock&&) = delete;
  ~RunnerLock();

  // Where the locked file is now; nothing if it has no name left.
  std::optional<fs::path> present_path() const;

 private:
  int fd_ = -1;
};

}  // namespace snakeladder
