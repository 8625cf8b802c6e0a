#pragma once

#include <deque>
#include <string>
#include <vector>

namespace snakeladder {

struct LogEntry {
  int tick = 0;
  std::string text;

  bool operator==(const LogEntry&) const = default;
};

// What a bot wrote to stderr in one match, by tick. A long log keeps only its start and its end.
class BotLog {
 public:
  static constexpr std::size_t start_bytes = std::size_t{64} << 10U;
  static constexpr std::size_t end_bytes = std::size_t{192} << 10U;

  void add(int tick, std::string_view text);

  // A packed log is the byte 1 and a zstd frame. For each entry, the frame holds a line with its
  // tick and its size, and then its text.
  std::string packed() const;
  // Throws std::invalid_argument if it is damaged.
  static std::vector<LogEntry> unpack(std::string_view packed);

 private:
  std::deque<LogEntry> start_;
  std::deque<LogEntry> end_;
  std::size_t start_size_ = 0;
  std::size_t end_size_ = 0;
  std::int64_t left_out_ = 0;
};

}  // namespace snakeladder
