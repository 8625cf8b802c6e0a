#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace snakeladder {

namespace fs = std::filesystem;

// Throws std::system_error for errno. Everywhere in the runner that type means a fault of the
// host, which is never held against a bot.
[[noreturn]] void throw_errno(const std::string& what);

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { close(); }

  // Adds O_CLOEXEC, and throws on failure.
  static Descriptor open(const fs::path& path, int flags, unsigned mode = 0666);

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  void close();

 private:
  int fd_ = -1;
};

struct Pipe {
  Pipe();

  Descriptor read_end;
  Descriptor write_end;
};

void set_nonblocking(const Descriptor& fd);
void write_all(int fd, std::string_view bytes, const std::string& name);

// Returns nothing if the file is missing or may not be read, as happens to the files in /proc of a
// process that has gone.
std::optional<std::string> read_if_present(const char* path);

}  // namespace snakeladder
