#include "runner/sandbox/proc_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>

namespace snakeladder {
namespace {

std::atomic<std::int64_t> proc_files_allowed = 0;
std::atomic<std::int64_t> proc_files_open = 0;

std::string thread_path(pid_t pid, pid_t thread, const char* name) {
  return fmt::format("/proc/{}/task/{}/{}", pid, thread, name);
}

}  // namespace

std::string thread_file(pid_t pid, pid_t thread, const char* name) {
  return read_if_present(thread_path(pid, thread, name).c_str()).value_or("");
}

ProcFile::~ProcFile() { proc_files_open -= file_ ? 1 : 0; }

void ProcFile::allow_open(std::int64_t count) { proc_files_allowed = count; }

void ProcFile::open_if_worthwhile(pid_t pid, pid_t thread, const char* name) {
  const bool is_used_again = std::exchange(was_used_, true);
  if (!file_ && is_used_again && proc_files_open < proc_files_allowed) {
    file_ = Descriptor(open(thread_path(pid, thread, name).c_str(), O_RDONLY | O_CLOEXEC));
    proc_files_open += file_ ? 1 : 0;
  }
}

std::int64_t ProcFile::size(pid_t pid, pid_t thread, const char* name) {
  open_if_worthwhile(pid, thread, name);
  struct stat status {};
  if (file_) {
    fstat(file_.get(), &status);
  } else {
    stat(thread_path(pid, thread, name).c_str(), &status);
  }
  return status.st_size;
}

std::string ProcFile::read(pid_t pid, pid_t thread, const char* name) {
  open_if_worthwhile(pid, thread, name);
  // The kernel hands out a long file in parts, which need not fill the buffer.
  std::array<char, 2048> text;
  const ssize_t size = file_ ? pread(file_.get(), text.data(), text.size(), 0) : -1;
  return size >= 0 && size < std::ssize(text) / 2 ? std::string(text.data(), size)
                                                  : thread_file(pid, thread, name);
}

}  // namespace snakeladder
