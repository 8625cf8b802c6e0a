#include "runner/base/change_alarm.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace snakeladder {

void ChangeAlarm::watch(std::span<const std::string> paths) {
  constexpr std::uint32_t changes = IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE |
                                    IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;
  if (!events_) {
    events_ = Descriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  }
  for (const std::string& path : paths) {
    if (inotify_add_watch(events_.get(), path.c_str(), changes) < 0) {
      // The limits are for all of a user's programs, so what was taken is given back.
      events_.close();
      return;
    }
  }
}

bool ChangeAlarm::take_ring() {
  if (!events_) {
    return true;
  }
  std::array<char, 4096> events;
  bool has_rung = false;
  while (read(events_.get(), events.data(), events.size()) > 0) {
    has_rung = true;
  }
  return has_rung;
}

}  // namespace snakeladder
