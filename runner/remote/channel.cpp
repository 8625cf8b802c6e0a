#include "runner/remote/channel.hpp"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr Duration time_between_pulses = 1s;
// A wait is short enough for its caller to notice an interrupt soon.
constexpr int longest_wait_ms = 100;

}  // namespace

Bell::Bell() : fd_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!fd_) {
    throw_errno("cannot make an event descriptor");
  }
}

void Bell::ring() const { eventfd_write(fd_.get(), 1); }

void Bell::quieten() const {
  eventfd_t rings = 0;
  eventfd_read(fd_.get(), &rings);
}

Channel::Channel(int input, int output, const Bell& bell)
    : input_(input), output_(output), bell_(bell) {
  for (const int fd : {input, output}) {
    fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
  }
}

void Channel::send(Message message) {
  const std::lock_guard lock(mutex_);
  append_message(unsent_, std::move(message));
  last_sent_ = Clock::now();
  write_unsent();
  if (!unsent_.empty()) {
    bell_.ring();
  }
}

// The caller holds the lock. If the other side has gone, the end of its output will show that.
void Channel::write_unsent() {
  const ssize_t size = write(output_, unsent_.data() + written_, unsent_.size() - written_);
  if (size >= 0) {
    written_ += size;
  } else if (errno != EAGAIN && errno != EINTR) {
    written_ = unsent_.size();
  }
  if (written_ > unsent_.size() / 2) {
    unsent_.erase(0, std::exchange(written_, 0));
  }
}

bool Channel::has_unsent() {
  const std::lock_guard lock(mutex_);
  return !unsent_.empty();
}

void Channel::wait(int other) {
  std::array<pollfd, 4> events{{{has_ended_ ? -1 : input_, POLLIN},
                                {has_unsent() ? output_ : -1, POLLOUT},
                                {bell_.fd(), POLLIN},
                                {other, POLLIN}}};
  const auto& [input, output, bell, ignored] = events;
  if (poll(events.data(), events.size(), longest_wait_ms) < 0 && errno != EINTR) {
    throw_errno("cannot wait for messages");
  }
  if (bell.revents != 0) {
    bell_.quieten();
  }
  const bool has_heard = input.revents != 0 && read_some();
  const Clock::time_point now = Clock::now();
  silence_ = has_heard ? Duration() : silence_ + std::min<Duration>(now - last_wait_, 1s);
  last_wait_ = now;

  const std::lock_guard lock(mutex_);
  const bool pulse_is_due =
      unsent_.empty() && last_sent_ && now > *last_sent_ + time_between_pulses;
  if (pulse_is_due) {
    append_message(unsent_, Pulse());
    last_sent_ = now;
  }
  if (pulse_is_due || output.revents != 0) {
    write_unsent();
  }
}

bool Channel::read_some() {
  std::array<char, 65536> buffer;
  const ssize_t size = read(input_, buffer.data(), buffer.size());
  if (size <= 0) {
    has_ended_ = size == 0 || (errno != EAGAIN && errno != EINTR);
    return false;
  }
  received_.erase(0, std::exchange(taken_, 0));
  received_.append(buffer.data(), size);
  return true;
}

std::optional<Message> Channel::take() {
  for (;;) {
    std::string_view rest = unread();
    std::optional<Message> message = take_message(rest);
    taken_ = received_.size() - rest.size();
    if (!message || !std::holds_alternative<Pulse>(*message)) {
      return message;
    }
  }
}

}  // namespace snakeladder
