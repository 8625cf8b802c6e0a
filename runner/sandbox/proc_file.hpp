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

  // Sets how many such files may stay open at once. At first none may.
  static void allow_open(std::int64_t count);

  // Reads a thread's file, or gives "" once the thread has gone. Always give the same arguments.
  std::string read(pid_t pid, pid_t thread, const char* name);
  // Gives the size of a thread's file, or 0 once the thread has gone.
  std::int64_t size(pid_t pid, pid_t thread, const char* name);

 private:
  void open_if_worthwhile(pid_t pid, pid_t thread, const char* name);

  Descriptor file_;
  bool was_used_ = false;
};

// Reads a thread's file in /proc without keeping it open. Gives "" once the thread has gone.
std::string thread_file(pid_t pid, pid_t thread, const char* name);

}  // namespace snakeladder
