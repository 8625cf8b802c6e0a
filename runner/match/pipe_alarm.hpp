#pragma once

#include <csignal>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Has the kernel signal a thread when a pipe is written to, so that a silent pipe need not be
// asked. The signal comes before anything that the writer does next can be read.
class PipeAlarm {
 public:
  // How often the calling thread has been signalled, for any pipe.
  static std::sig_atomic_t rings();

  // Sets the alarm for the calling thread, unless it is off. Returns whether it was so already.
  bool keep_set(const Descriptor& pipe);
  // Turns it off for good. For a pipe that is in use, a signal for each write costs more than
  // polling.
  void turn_off(const Descriptor& pipe);

 private:
  pid_t thread_ = 0;
  bool off_ = false;
};

}  // namespace snakeladder
