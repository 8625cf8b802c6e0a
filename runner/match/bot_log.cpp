#include "runner/match/bot_log.hpp"

#include <zstd.h>

#include <algorithm>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

constexpr char log_format = 1;
// Each entry counts for this much beside its text. That bounds a log of one byte a tick too.
constexpr std::size_t entry_bytes = 16;

// Returns how many bytes the addition counts for.
std::size_t append_to(std::deque<LogEntry>& entries, int tick, std::string_view text) {
  const bool is_new = entries.empty() || entries.back().tick != tick;
  if (is_new) {
    entries.push_back({tick});
  }
  entries.back().text += text;
  return text.size() + (is_new ? entry_bytes : 0);
}

}  // namespace

void BotLog::add(int tick, std::string_view text) {
  if (start_size_ < start_bytes) {
    const std::string_view fitting = text.substr(0, start_bytes - start_size_);
    start_size_ += append_to(start_, tick, fitting);
    text.remove_prefix(fitting.size());
  }
  if (text.empty()) {
    return;
  }
  end_size_ += append_to(end_, tick, text);
  while (end_size_ > end_bytes) {
    std::string& oldest = end_.front().text;
    const std::size_t dropped = std::min(oldest.size(), end_size_ - end_bytes);
    left_out_ += static_cast<std::int64_t>(dropped);
    end_size_ -= dropped;
    oldest.erase(0, dropped);
    if (oldest.empty()) {
      end_.pop_front();
      end_size_ -= entry_bytes;
    }
  }
}

std::string BotLog::packed() const {
  std::string plain;
  const auto put = [&](const LogEntry& entry) {
    plain.append(fmt::format("{} {}\n", entry.tick, entry.text.size())).append(entry.text);
  };
  std::ranges::for_each(start_, put);
  if (left_out_ > 0) {
    put({start_.back().tick, fmt::format("\n[{} left out]\n", counted(left_out_, "byte"))});
  }
  std::ranges::for_each(end_, put);
  std::string bytes(1 + ZSTD_compressBound(plain.size()), log_format);
  const std::size_t size =
      ZSTD_compress(&bytes[1], bytes.size() - 1, plain.data(), plain.size(), 3);
  if (ZSTD_isError(size) != 0) {
    throw std::bad_alloc();
  }
  return bytes.substr(0, 1 + size);
}

std::vector<LogEntry> BotLog::unpack(std::string_view packed) {
  std::string plain(2 * (start_bytes + end_bytes), '\0');
  const std::size_t size =
      packed.starts_with(log_format)
          ? ZSTD_decompress(plain.data(), plain.size(), packed.data() + 1, packed.size() - 1)
          : 0;
  if (size == 0 || ZSTD_isError(size) != 0) {
    refuse("the log cannot be unpacked");
  }
  std::vector<LogEntry> entries;
  for (std::string_view rest(plain.data(), size); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    const std::int64_t tick = parse_integer(line.substr(0, line.find(' '))).value_or(-1);
    const std::int64_t length = parse_integer(line.substr(line.find(' ') + 1)).value_or(-1);
    if (tick < 0 || length < 0 || length >= std::ssize(rest) - std::ssize(line)) {
      refuse("the log is cut short");
    }
    if (entries.empty() || entries.back().tick != tick) {
      entries.push_back({static_cast<int>(tick)});
    }
    entries.back().text += rest.substr(line.size() + 1, length);
    rest.remove_prefix(line.size() + 1 + length);
  }
  return entries;
}

}  // namespace snakeladder
