#pragma once

#include <optional>
#include <string>

#include "engine/frame.hpp"

namespace snakeladder {

// Gives the encoding that a handshake names. Any other line gives nothing, and its bot gets UTF-8.
std::optional<Encoding> encoding_named(std::string_view handshake);

// How much a bot wrote at once. White space and the NULs of UTF-16 do not count.
struct Answer {
  int moves = 0;
  int other_bytes = 0;

  void add(std::string_view bytes);
  bool exceeds(const Answer& other) const {
    return moves > other.moves || other_bytes > other.other_bytes;
  }
};

// Reads a bot's output: a handshake line, then moves among other bytes.
class MoveStream {
 public:
  static constexpr std::size_t most_skipped_in_a_tick = std::size_t{1} << 20U;

  // Give the `encoding` for a kept bot that shook hands in an earlier match.
  MoveStream(bool sees_ferret, Algorithm algorithm, std::optional<Encoding> encoding = {})
      : sees_ferret_(sees_ferret), algorithm_(algorithm), encoding_(encoding) {}

  // Consumes bytes from the front, up to and including the next move.
  std::optional<char> next_move(std::string_view& bytes);

  // From now on the only move is the end of a line that ends in `ready`.
  void expect_ready() {
    expects_ready_ = true;
    skipped_ = 0;
    line_.clear();
  }

  // The encoding is known once the handshake is whole.
  std::optional<Encoding> encoding() const { return encoding_; }
  Algorithm algorithm() const { return algorithm_; }
  // All that came after the handshake, up to the end of the bytes that held its first move.
  const Answer& first_answer() const { return first_answer_; }
  // Whether too many bytes have come since the last move. No move is taken after that.
  bool flooded() const { return skipped_ > most_skipped_in_a_tick; }

 private:
  bool sees_ferret_;
  Algorithm algorithm_;
  bool expects_ready_ = false;
  std::string line_;  // the start of the handshake, or the end of what may be `ready`
  std::optional<Encoding> encoding_;
  std::size_t skipped_ = 0;
  Answer first_answer_;
};

}  // namespace snakeladder
