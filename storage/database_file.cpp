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

namespace snakeladder {
namespace {

struct Header {
  FileKind kind = FileKind::other;
  std::uint32_t version = 0;
  bool write_ahead = false;
};

// Just past SQLite's own lock bytes, which start at 1 GiB.
struct flock runner_lock_range() {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0x40000000 + 4096, .l_len = 1};
}

class OpenFile {
 public:
  explicit OpenFile(const fs::path& path)
      : fd_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (fd_ < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot open " + path.string());
    }
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(fd_); }

  int fd() const { return fd_; }
  bool is(const fs::path& path) const {
    struct stat own {};
    struct stat named {};
    return fstat(fd_, &own) == 0 && stat(path.c_str(), &named) == 0 && own.st_ino == named.st_ino &&
           own.st_dev == named.st_dev;
  }

 private:
  int fd_;
};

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
  std::array<char, 100> bytes{};
  if (pread(file_at(path)->fd(), bytes.data(), bytes.size(), 0) <= 0) {
    return {FileKind::missing_or_empty};
  }
  if (std::string_view(bytes.data(), 16) != std::string_view("SQLite format 3\0", 16)) {
    return {};
  }
  const auto big_endian_at = [&](std::size_t at) {
    std::uint32_t value = 0;
    for (std::size_t byte = at; byte < at + 4; ++byte) {
      value = value << 8U | static_cast<unsigned char>(bytes[byte]);
    }
    return value;
  };
  return {big_endian_at(68) == application_id ? FileKind::tournament : FileKind::other_sqlite,
          big_endian_at(60), bytes[19] == 2};
}

}  // namespace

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

bool has_runner(const fs::path& path) {
  struct flock lock = runner_lock_range();
  return fcntl(file_at(path)->fd(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void keep_open(const fs::path& path) {
  std::shared_ptr<const OpenFile> file = file_at(path);
  const std::lock_guard lock(kept_file_mutex);
  kept_file = std::move(file);
}

bool is_on_network_file_system(const fs::path& path) {
  // NFS, SMB, CIFS, SMB2, Lustre, GPFS, Ceph, BeeGFS, AFS, 9P, PanFS and FUSE.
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
  return FileIdentity{path, file.st_dev, file.st_ino, static_cast<fs::perms>(file.st_mode & 0777U),
                      file.st_size};
}

FileIdentity::State FileIdentity::look() {
  const auto now = of(path);
  if (!now) {
    // A network file system that fails to answer has not lost the file.
    return errno == ENOENT || errno == ENOTDIR ? State::gone : State::there;
  }
  if (now->device != device || now->inode != inode) {
    return State::gone;
  }
  largest_size = std::max(largest_size, now->largest_size);
  return now->largest_size < largest_size ? State::shrunk : State::there;
}

// Delegating makes the destructor run if the body throws.
RunnerLock::RunnerLock(const fs::path& path, fs::perms mode) : RunnerLock() {
  fd_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC,
             (static_cast<unsigned>(mode) & 0666U) | 0600U);
  if (fd_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
  struct flock lock = runner_lock_range();
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (fcntl(fd_, F_OFD_SETLK, &lock) != 0) {
    if (errno != EAGAIN && errno != EACCES) {
      throw std::system_error(errno, std::generic_category(), "cannot lock " + path.string());
    }
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(
          fmt::format("{} is locked: another runner is using it", path.string()));
    }
    std::this_thread::sleep_for(10ms);
  }
  // A merge that held the lock may have put a new file in this one's place.
  struct stat locked {};
  struct stat named {};
  if (fstat(fd_, &locked) != 0 || stat(path.c_str(), &named) != 0 ||
      locked.st_ino != named.st_ino) {
    RunnerLock again(path, mode);
    std::swap(fd_, again.fd_);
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
