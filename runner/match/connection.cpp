#include "runner/match/connection.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "runner/sandbox/environment.hpp"

namespace snakeladder {
namespace {

// Bots cannot enlarge their pipes.
constexpr std::size_t pipe_capacity = 65536;

bool has_text(std::string_view bytes) {
  return std::ranges::any_of(bytes, [](unsigned char byte) { return byte > ' '; });
}

// Reads what has come, which may be nothing. Closes the pipe at its end.
std::string_view read_some(Descriptor& pipe, std::span<char> buffer) {
  const ssize_t size = pipe ? read(pipe.get(), buffer.data(), buffer.size()) : 0;
  if (size == 0) {
    pipe.close();
  } else if (size < 0 && errno != EAGAIN) {
    throw_errno("cannot read from a bot");
  }
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

}  // namespace

bool Connection::listening() {
  if (listening_ && !unsent_.empty()) {
    flush();
    int in_pipe = 0;
    ioctl(child_.input.get(), FIONREAD, &in_pipe);
    listening_ = listening_ && unsent_.size() - unsent_from_ + in_pipe <= most_unread;
  }
  return listening_;
}

void Connection::send(std::string_view bytes) {
  if (tap_ != nullptr) {
    tap_->heard(Tap::Stream::input, bytes, tick_);
  }
  if (unsent_.empty()) {
    bytes.remove_prefix(write_some(bytes));
  }
  if (!bytes.empty()) {
    unsent_ += bytes;
  }
}

void Connection::send_end() {
  drop_output();
  moves_.expect_ready();
  send(encode_ascii("end\n", moves_.encoding().value_or(Encoding::utf8)));
}

bool Connection::drop_output() {
  bool had_text = has_unread_text();
  // This drops only as much as a pipe holds, since a bot may write on without end.
  for (int reads = 0; reads < 16 && read_output(); ++reads) {
    had_text = had_text || has_unread_text();
  }
  unread_ = {};
  return had_text;
}

bool Connection::drop_errors() {
  std::array<char, pipe_capacity> buffer;
  return has_text(read_some(child_.errors, buffer));
}

bool Connection::has_unread_text() const { return has_text(unread_); }

// Bytes for a bot that has closed its input count as written.
std::size_t Connection::write_some(std::string_view bytes) {
  const ssize_t written = write(child_.input.get(), bytes.data(), bytes.size());
  if (written >= 0 || errno == EAGAIN) {
    return std::max<ssize_t>(written, 0);
  }
  if (errno != EPIPE) {
    throw_errno("cannot write to a bot");
  }
  listening_ = false;
  return bytes.size();
}

void Connection::flush() {
  const std::size_t written = write_some(std::string_view(unsent_).substr(unsent_from_));
  was_blocked_ = was_blocked_ || written > 0;
  unsent_from_ += written;
  if (unsent_from_ > unsent_.size() / 2) {
    unsent_.erase(0, std::exchange(unsent_from_, 0));
  }
}

std::optional<char> Connection::take_move(bool read_pipe) {
  for (;;) {
    const bool had_handshake = moves_.encoding().has_value();
    const auto move = moves_.next_move(unread_);
    if (move || moves_.flooded() || !read_pipe || had_handshake != moves_.encoding().has_value()) {
      return move;
    }
    if (!read_output()) {
      return std::nullopt;
    }
  }
}

bool Connection::read_output() {
  unread_ = read_some(child_.output, output_buffer_);
  if (tap_ != nullptr) {
    tap_->heard(Tap::Stream::output, unread_, tick_);
  }
  return !unread_.empty();
}

void Connection::drain_output() {
  while (tap_ != nullptr && read_output()) {
  }
}

std::array<pollfd, 3> Connection::awaited(bool wants_move) const {
  return {{{wants_move ? child_.output.get() : -1, POLLIN},
           {unsent_.empty() ? -1 : child_.input.get(), POLLOUT},
           awaited_errors()}};
}

void Connection::serve(std::span<const pollfd, 3> events) {
  if (events[1].revents != 0) {
    flush();
  }
  if (events[2].revents != 0) {
    drain_errors();
  }
}

void Connection::drain_errors() {
  std::array<char, pipe_capacity> buffer;
  std::string_view text = read_some(child_.errors, buffer);
  if (last_errors_.empty() && text.starts_with(java_hints_notice)) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  if (text.empty()) {
    return;
  }
  errors_alarm_.turn_off(child_.errors);
  // Short writes can leave each page of a full pipe half empty.
  constexpr int smallest_pipe = 8192;
  was_blocked_ = was_blocked_ || (std::ssize(text) >= smallest_pipe / 2 &&
                                  std::ssize(text) >= fcntl(child_.errors.get(), F_GETPIPE_SZ) / 2);
  if (tap_ != nullptr) {
    tap_->heard(Tap::Stream::errors, text, tick_);
  }
  metrics_.read(text);
  if (keeps_log_) {
    if (!log_) {
      log_ = std::make_unique<BotLog>();
    }
    log_->add(tick_, text);
  }
  last_errors_ += text.substr(text.size() - std::min(text.size(), errors_kept));
  last_errors_.erase(0, last_errors_.size() - std::min(last_errors_.size(), errors_kept));
}

}  // namespace snakeladder
