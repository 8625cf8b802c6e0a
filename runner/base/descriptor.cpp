#include "runner/base/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace snakeladder {

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

Descriptor Descriptor::open(const fs::path& path, int flags, unsigned mode) {
  Descriptor fd(::open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!fd) {
    throw_errno("cannot open " + path.string());
  }
  return fd;
}

void Descriptor::close() {
  if (fd_ >= 0) {
    ::close(std::exchange(fd_, -1));
  }
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw_errno("cannot make a pipe");
  }
  read_end = Descriptor(ends[0]);
  write_end = Descriptor(ends[1]);
}

void set_nonblocking(const Descriptor& fd) { fcntl(fd.get(), F_SETFL, O_NONBLOCK); }

void write_all(int fd, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      throw_errno("cannot write " + name);
    }
  }
}

std::optional<std::string> read_if_present(const char* path) {
  const Descriptor fd(open(path, O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> buffer;
  ssize_t size = -1;
  while (fd) {
    size = read(fd.get(), buffer.data(), buffer.size());
    if (size <= 0) {
      break;
    }
    text.append(buffer.data(), size);
    // Asking /proc again, only to hear of the end, would cost a third more.
    if (size < std::ssize(buffer) / 2) {
      return text;
    }
  }
  if (size == 0) {
    return text;
  }
  if (errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == EIO) {
    throw_errno(std::string("cannot read ") + path);
  }
  return std::nullopt;
}

}  // namespace snakeladder
