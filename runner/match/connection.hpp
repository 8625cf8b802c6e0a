#pragma once

#include <poll.h>

#include "runner/match/bot_log.hpp"
#include "runner/match/metric_reader.hpp"
#include "runner/match/move_stream.hpp"
#include "runner/match/pipe_alarm.hpp"
#include "runner/match/tap.hpp"
#include "runner/sandbox/launcher.hpp"

namespace snakeladder {

// The three pipes to one bot. Nothing here blocks.
class Connection {
 public:
  static constexpr std::size_t most_unread = std::size_t{4} << 20U;
  static constexpr std::size_t errors_kept = 2048;

  Connection(Child& child, PipeAlarm& errors_alarm, MoveStream moves, Tap* tap, bool keeps_log)
      : child_(child),
        errors_alarm_(errors_alarm),
        moves_(std::move(moves)),
        tap_(tap),
        keeps_log_(keeps_log) {}

  void begin_tick(int tick) { tick_ = tick; }

  // Whether it still takes boards: it has neither closed its input nor fallen too far behind.
  bool listening();
  void send(std::string_view bytes);

  // Tells a kept bot that its match is over. Its next move is then its line `ready`.
  void send_end();
  // These drop what it has written so far, and return whether that was more than white space.
  bool drop_output();
  bool drop_errors();
  // Whether more than white space has been read beyond its last move.
  bool has_unread_text() const;
  bool has_unsent() const { return !unsent_.empty(); }

  // Takes the next move, if it has come. Without `read_pipe`, only what was read earlier is
  // searched.
  std::optional<char> take_move(bool read_pipe);
  const MoveStream& moves() const { return moves_; }
  bool output_ended() const { return !child_.output; }

  // Gives its output, input and errors for poll(), which skips those with a negative descriptor.
  // Pass the polled result to serve().
  std::array<pollfd, 3> awaited(bool wants_move) const;
  void serve(std::span<const pollfd, 3> events);
  // Has PipeAlarm ring when the bot writes errors. Returns whether that held since the last call
  // too.
  bool keep_errors_alarm_set() { return errors_alarm_.keep_set(child_.errors); }
  pollfd awaited_errors() const { return {child_.errors.get(), POLLIN}; }
  // Reads what is in the pipe now.
  void drain_errors();
  // Lets the tap hear the output that a bot left unread when it ended.
  void drain_output();
  // Returns whether the bot may have been blocked on its input or its errors since the last call.
  bool take_blocked_mark() { return std::exchange(was_blocked_, false); }

  const std::string& last_errors() const { return last_errors_; }
  const std::vector<Metric>& metrics() const { return metrics_.metrics(); }
  std::unique_ptr<BotLog> take_log() { return std::move(log_); }

 private:
  std::size_t write_some(std::string_view bytes);
  void flush();
  bool read_output();

  Child& child_;
  PipeAlarm& errors_alarm_;
  MoveStream moves_;
  Tap* tap_;
  bool keeps_log_;
  int tick_ = 0;
  bool listening_ = true;
  bool was_blocked_ = false;
  std::string unsent_;
  std::size_t unsent_from_ = 0;
  std::string_view unread_;  // the rest of output_buffer_
  std::array<char, 4096> output_buffer_;
  std::string last_errors_;
  MetricReader metrics_;
  std::unique_ptr<BotLog> log_;
};

}  // namespace snakeladder
