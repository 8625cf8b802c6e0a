#include "runner/match/pipe_alarm.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace snakeladder {
namespace {

// Where no handler is set, this one is ignored.
constexpr int alarm_signal = SIGURG;

thread_local volatile std::sig_atomic_t alarm_rings = 0;

pid_t listen_for_alarms() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { alarm_rings = (alarm_rings + 1) & 0xffffff; };
  action.sa_flags = SA_RESTART;
  sigaction(alarm_signal, &action, nullptr);
  sigset_t only{};
  sigaddset(&only, alarm_signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  return gettid();
}

}  // namespace

std::sig_atomic_t PipeAlarm::rings() { return alarm_rings; }

bool PipeAlarm::keep_set(const Descriptor& pipe) {
  thread_local const pid_t thread = listen_for_alarms();
  if (off_ || thread_ == thread) {
    return !off_;
  }
  thread_ = thread;
  const f_owner_ex owner{F_OWNER_TID, thread};
  off_ = fcntl(pipe.get(), F_SETOWN_EX, &owner) != 0 ||
         fcntl(pipe.get(), F_SETSIG, alarm_signal) != 0 ||
         fcntl(pipe.get(), F_SETFL, O_NONBLOCK | O_ASYNC) != 0;
  return false;
}

void PipeAlarm::turn_off(const Descriptor& pipe) {
  if (!off_ && thread_ != 0) {
    fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
  }
  off_ = true;
}

}  // namespace snakeladder
