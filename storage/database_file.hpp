#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>

namespace snakeladder {

namespace fs = std::filesystem;

// These functions look at a database's file without SQLite. Closing any descriptor of a file drops
// all of the process's POSIX locks on it, SQLite's too. So do not use them on a file that the
// process has open as a Database, unless keep_open was called first.

enum class FileKind : std::uint8_t { missing_or_empty, tournament, other_sqlite, other };

FileKind kind_of_file(const fs::path& path);

// Throws std::invalid_argument unless it is a tournament in a format that this release reads.
void require_tournament(const fs::path& path);
void refuse_newer_format(const fs::path& path, std::int64_t version);

bool has_older_format(const fs::path& path);
bool uses_write_ahead_log(const fs::path& path);
bool is_on_network_file_system(const fs::path& path);

// Says whether another process holds the file's RunnerLock.
bool has_runner(const fs::path& path);
// From now on the functions above look at this file through one descriptor, which stays open until
// another file is kept.
void keep_open(const fs::path& path);

// SQLite names the files that it keeps beside a database with these endings.
constexpr std::array<const char*, 3> companion_endings{"-wal", "-shm", "-journal"};

// A file that is open to read.
class OpenFile {
 public:
  explicit OpenFile(const fs::path& path);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  int fd() const { return fd_; }
  // Says whether the path leads to this file.
  bool is(const fs::path& path) const;
  std::int64_t size() const;
  // Returns fewer bytes where the file ends.
  std::string read(std::size_t offset, std::size_t bytes) const;
  bool is_locked_at(std::int64_t byte) const;

 private:
  fs::path path_;
  int fd_;
};

// The file that a name stood for at one time.
struct FileIdentity {
  static std::optional<FileIdentity> of(const fs::path& path);

  // Says whether the name has come to stand for another file, or for none.
  bool is_gone() const;

  fs::path path;
  std::uint64_t device;
  std::uint64_t inode;
  fs::perms mode;
};

// Keeps other writers off a database, under whatever name they reach it. It is a lock on a byte
// that SQLite never locks, so it needs no file of its own, works across NFS, and ends with the
// process. A file that does not exist yet is made empty, with at most `mode`, so it can be locked.
class RunnerLock {
 public:
  // A runner may go on for days, so any holder is refused after two seconds of waiting. But a merge
  // waits for other merges for as long as they take.
  enum class Holder : std::uint8_t { runner, merge };

  RunnerLock() = default;
  explicit RunnerLock(const fs::path& path, fs::perms mode = fs::perms::all,
                      Holder holder = Holder::runner);
  RunnerLock(RunnerLock&& other) noexcept;
  RunnerLock& operator=(RunnerLock&&) = delete;
  ~RunnerLock();

  // Gives the present path of the locked file, or nothing if it has no name left.
  std::optional<fs::path> present_path() const;

 private:
  void lock(const fs::path& path, Holder holder) const;

  int fd_ = -1;
};

}  // namespace snakeladder
