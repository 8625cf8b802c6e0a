#pragma once

#include <array>

#include "runner/base/descriptor.hpp"
#include "runner/match/move_clock.hpp"

namespace snakeladder {

// Listens to what passes between the runner and one external bot.
class Tap {
 public:
  enum class Stream : std::uint8_t { input, output, errors };

  Tap() = default;
  Tap(const Tap&) = delete;
  Tap& operator=(const Tap&) = delete;
  virtual ~Tap() = default;

  virtual void heard(Stream stream, std::string_view bytes, int tick) = 0;
  // If a tap wants times, each move is measured and told to moved(). That slows the match.
  virtual bool wants_times() const { return false; }
  virtual void moved(int /*tick*/, Duration /*charged*/) {}
};

// Keeps the three streams in STEM.in, STEM.out and STEM.err.
class LogTap : public Tap {
 public:
  // The files of output and of errors stop at this size, so that a bot cannot fill the disk.
  static constexpr std::size_t most_bytes = std::size_t{64} << 20U;

  // `label_ticks` starts each line of errors with the tick that it came in.
  LogTap(const fs::path& folder, std::size_t seat, std::string_view bot, bool label_ticks);

  void heard(Stream stream, std::string_view bytes, int tick) override;

  const std::string& stem() const { return stem_; }

 private:
  std::string stem_;
  bool label_ticks_;
  bool at_line_start_ = true;
  std::array<Descriptor, 3> files_;
  std::array<std::size_t, 3> sizes_{};
};

}  // namespace snakeladder
