#pragma once

#include <string>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// A file in /proc that is read again and again. Opening one takes several times as long as reading
// it, so it stays open if there are descriptors to spare.
class ProcFile {
 public:
  ProcFile() = default;
  ProcFile(const ProcFile&) = delete;
  ProcFile& operator=(const ProcFile&) = delete;
  ~ProcFile();

  // How many may be open at once from now on. At first none.
  static void allow_open(std::int64_t count);

  // Of a thread; empty once that has gone. Always give the same arguments.
  std::string read(pid_t pid, pid_t thread, const char* name);
  // Likewise, its size; 0 once the thread has gone.
  std::int64_t size(pid_t pid, pid_t thread, const char* name);

 private:
  void open_if_worthwhile(pid_t pid, pid_t thread, const char* name);

  Descriptor file_;
  bool was_used_ = false;
};

// Likewise, for one that is read once.
std::string thread_file(pid_t pid, pid_t thread, const char* name);

}  // namespace snakeladder
