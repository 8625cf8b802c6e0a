#pragma once

#include <poll.h>

#include <mutex>

#include "runner/base/clocks.hpp"
#include "runner/base/descriptor.hpp"
#include "runner/remote/messages.hpp"

namespace snakeladder {

// Lets any thread wake one that waits in a Channel.
class Bell {
 public:
  Bell();

  void ring() const;
  void quieten() const;
  int fd() const { return fd_.get(); }

 private:
  Descriptor fd_;
};

// Carries messages both ways over two pipes, and never blocks on either. One thread waits and
// takes, and any thread may send.
class Channel {
 public:
  // It makes both descriptors non-blocking, and leaves it to the caller to close them.
  Channel(int input, int output, const Bell& bell);

  void send(Message message);

  // Waits a moment for input, for the bell, or for `other`. It writes what is waiting to be sent,
  // and keeps up the pulse once a first message has been sent.
  void wait(int other = -1);
  // Gives the next message that has come, other than a pulse. Throws MalformedMessage.
  std::optional<Message> take();

  // These two are for the greeting, which is a plain line.
  std::string_view unread() const { return std::string_view(received_).substr(taken_); }
  void skip(std::size_t bytes) { taken_ += bytes; }

  bool has_ended() const { return has_ended_; }
  bool has_unsent();
  // How long nothing has come. Time in which this process was itself suspended does not count.
  Duration silence() const { return silence_; }

 private:
  void write_unsent();
  bool read_some();

  int input_;
  int output_;
  const Bell& bell_;
  std::string received_;
  std::size_t taken_ = 0;
  bool has_ended_ = false;
  Duration silence_{};
  Clock::time_point last_wait_ = Clock::now();

  std::mutex mutex_;  // guards the rest
  std::string unsent_;
  std::size_t written_ = 0;
  std::optional<Clock::time_point> last_sent_;
};

}  // namespace snakeladder
