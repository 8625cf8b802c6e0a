#include "storage/database_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "storage/schema.hpp"
#include "storage/waiting.hpp"

namespace snakeladder {
namespace {

struct Header {
  FileKind kind = FileKind::other;
  std::uint32_t version = 0;
  bool write_ahead = false;
};

// These lie just past SQLite's own lock bytes, which start at 1 GiB.
constexpr std::int64_t runner_byte = 0x40000000 + 4096;
constexpr std::int64_t merge_byte = runner_byte + 2;

struct flock write_lock_on(std::int64_t byte) {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

bool try_to_lock(int fd, std::int64_t byte, const fs::path& path) {
  struct flock lock = write_lock_on(byte);
  if (fcntl(fd, F_OFD_SETLK, &lock) == 0) {
    return true;
  }
  if (errno != EAGAIN && errno != EACCES) {
    throw std::system_error(errno, std::generic_category(), "cannot lock " + path.string());
  }
  return false;
}

bool leads_to(const fs::path& path, int fd) {
  struct stat own {};
  struct stat named {};
  return fstat(fd, &own) == 0 && stat(path.c_str(), &named) == 0 && own.st_ino == named.st_ino &&
         own.st_dev == named.st_dev;
}

std::mutex kept_file_mutex;
std::shared_ptr<const OpenFile> kept_file;

std::shared_ptr<const OpenFile> file_at(const fs::path& path) {
  const std::lock_guard lock(kept_file_mutex);
  return kept_file && kept_file->is(path) ? kept_file : std::make_shared<OpenFile>(path);
}

Header read_header(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error)) {
    return {FileKind::missing_or_empty};
  }
  if (!fs::is_regular_file(path)) {
    return {};
  }
  constexpr std::size_t header_bytes = 100;
  const std::string bytes = file_at(path)->read(0, header_bytes);
  if (bytes.empty()) {
    return {FileKind::missing_or_empty};
  }
  if (bytes.size() < header_bytes ||
      !bytes.starts_with(std::string_view("SQLite format 3\0", 16))) {
    return {};
  }
  const auto big_endian_at = [&](std::size_t at) {
    std::uint32_t value = 0;
    for (std::size_t byte = at; byte < at + 4; ++byte) {
      value = value << 8U | static_cast<unsigned char>(bytes[byte]);
    }
    return value;
  };
  constexpr std::size_t read_version_at = 19;  // It is 2 under a write-ahead log.
  constexpr std::size_t user_version_at = 60;
  constexpr std::size_t application_id_at = 68;
  const bool is_ours = big_endian_at(application_id_at) == application_id;
  return {is_ours ? FileKind::tournament : FileKind::other_sqlite, big_endian_at(user_version_at),
          bytes[read_version_at] == 2};
}

}  // namespace

OpenFile::OpenFile(const fs::path& path)
    : path_(path), fd_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (fd_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open " + path.string());
  }
}

OpenFile::~OpenFile() { close(fd_); }

bool OpenFile::is(const fs::path& path) const { return leads_to(path, fd_); }

std::int64_t OpenFile::size() const {
  struct stat status {};
  if (fstat(fd_, &status) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + path_.string());
  }
  return status.st_size;
}

std::string OpenFile::read(std::size_t offset, std::size_t bytes) const {
  std::string text(bytes, '\0');
  const ssize_t got = pread(fd_, text.data(), bytes, static_cast<off_t>(offset));
  if (got < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + path_.string());
  }
  text.resize(got);
  return text;
}

bool OpenFile::is_locked_at(std::int64_t byte) const {
  struct flock lock = write_lock_on(byte);
  return fcntl(fd_, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

FileKind kind_of_file(const fs::path& path) { return read_header(path).kind; }

void require_tournament(const fs::path& path) {
  const Header header = read_header(path);
  if (header.kind == FileKind::missing_or_empty) {
    throw std::invalid_argument(fmt::format(
        "{}: {}", path.string(), fs::exists(path) ? "the file is empty" : "no such file"));
  }
  if (header.kind != FileKind::tournament || header.version == 0) {
    throw std::invalid_argument(fmt::format("{}: not a snakeladder database", path.string()));
  }
  refuse_newer_format(path, header.version);
}

void refuse_newer_format(const fs::path& path, std::int64_t version) {
  if (version > format_version) {
    throw std::invalid_argument(
        fmt::format("{}: format version {} is from a newer snakeladder; this one reads up to {}",
                    path.string(), version, format_version));
  }
}

bool has_older_format(const fs::path& path) {
  const Header header = read_header(path);
  return header.kind == FileKind::tournament && header.version > 0 &&
         header.version < format_version;
}

bool uses_write_ahead_log(const fs::path& path) { return read_header(path).write_ahead; }

bool has_runner(const fs::path& path) { return file_at(path)->is_locked_at(runner_byte); }

void keep_open(const fs::path& path) {
  std::shared_ptr<const OpenFile> file = file_at(path);
  const std::lock_guard lock(kept_file_mutex);
  kept_file = std::move(file);
}

bool is_on_network_file_system(const fs::path& path) {
  // These are NFS, SMB, CIFS, SMB2, Lustre, GPFS, Ceph, BeeGFS, AFS, 9P, PanFS and FUSE.
  constexpr std::array<std::uint32_t, 12> magics{0x6969,     0x517b,     0xff534d42, 0xfe534d42,
                                                 0x0bd00bd0, 0x47504653, 0x00c36400, 0x19830326,
                                                 0x5346414f, 0x01021997, 0xaad7aaea, 0x65735546};
  struct statfs file_system {};
  return statfs(path.c_str(), &file_system) == 0 &&
         std::ranges::count(magics, static_cast<std::uint32_t>(file_system.f_type)) != 0;
}

std::optional<FileIdentity> FileIdentity::of(const fs::path& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) {
    return std::nullopt;
  }
  return FileIdentity{path, file.st_dev, file.st_ino, static_cast<fs::perms>(file.st_mode & 0777U)};
}

bool FileIdentity::is_gone() const {
  const auto now = of(path);
  if (!now) {
    // A network file system that fails to answer has not lost the file.
    return errno == ENOENT || errno == ENOTDIR;
  }
  return now->device != device || now->inode != inode;
}

// Delegating makes the destructor run if the body throws.
RunnerLock::RunnerLock(const fs::path& path, fs::perms mode, Holder holder) : RunnerLock() {
  // A merge that held the lock may have put a new file in this one's place, or removed it.
  do {
    if (fd_ >= 0) {
      close(fd_);
    }
    fd_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC,
               (static_cast<unsigned>(mode) & 0666U) | 0600U);
    if (fd_ < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
    }
    lock(path, holder);
  } while (!leads_to(path, fd_));
}

void RunnerLock::lock(const fs::path& path, Holder holder) const {
  LockWait wait(
      fmt::format("another merge is writing {}; this one waits for its turn", path.string()));
  while (holder == Holder::merge && !try_to_lock(fd_, merge_byte, path)) {
    if (!wait.pause()) {
      throw DatabaseBusy(fmt::format("{} is locked: another merge is writing it", path.string()));
    }
  }
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (!try_to_lock(fd_, runner_byte, path)) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(
          fmt::format("{} is locked: another runner is using it", path.string()));
    }
    std::this_thread::sleep_for(10ms);
  }
}

RunnerLock::RunnerLock(RunnerLock&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}

std::optional<fs::path> RunnerLock::present_path() const {
  std::error_code error;
  fs::path path = fs::read_symlink(fmt::format("/proc/self/fd/{}", fd_), error);
  // NFS hides an open file that is removed under such a name, until it is closed.
  const bool removed =
      error || path.filename().string().starts_with(".nfs") || !fs::exists(path, error);
  return removed ? std::nullopt : std::optional(std::move(path));
}

RunnerLock::~RunnerLock() {
  if (fd_ >= 0) {
    close(fd_);
  }
}

}  // namespace snakeladder
