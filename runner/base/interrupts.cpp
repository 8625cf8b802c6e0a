#include "runner/base/interrupts.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>

namespace snakeladder {
namespace {

// `timeout` and the like signal a process and then its group. That is one interrupt, not two.
constexpr std::chrono::milliseconds echo_window{20};

struct Source {
  std::atomic<int> count{0};
  std::atomic<std::chrono::steady_clock::time_point> last{};
};

// `pkill` and Slurm signal both of our processes, so the larger count is taken and not the sum.
Source direct;
Source forwarded;
std::atomic<int> abandon_at{1};

int arrived() { return std::max(direct.count.load(), forwarded.count.load()); }

void on_interrupt(int signal) {
  Source& source = signal == forwarded_interrupt ? forwarded : direct;
  // A closing terminal and its shell each send SIGHUP, and neither means to abandon the work.
  if (signal == SIGHUP && arrived() > 0) {
    return;
  }
  const auto now = std::chrono::steady_clock::now();
  if (now - source.last.load() > echo_window) {
    source.last = now;
    const int count = ++source.count;
    if (count == abandon_at) {
      alarm(1);
    }
  }
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

bool hangup_interrupts() {
  struct sigaction action {};
  sigaction(SIGHUP, nullptr, &action);
  return action.sa_handler != SIG_IGN;
}

void catch_interrupts() {
  handle(SIGALRM, [](int) { _exit(interrupted_status); });
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, forwarded_interrupt}) {
    if (signal != SIGHUP || hangup_interrupts()) {
      handle(signal, on_interrupt);
      sigaddset(&signals, signal);
    }
  }
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

bool interrupt_arrived() { return arrived() > 0; }

void abandon_if_interrupted() {
  if (arrived() >= abandon_at) {
    throw Interrupted();
  }
}

void finish_work_on_first_interrupt() {
  abandon_if_interrupted();
  abandon_at = 2;
}

}  // namespace snakeladder
