#pragma once

#include <optional>
#include <string>

#include "engine/frame.hpp"

namespace snakeladder {

// The encoding that a handshake names; nothing for any other line, which also means UTF-8.
std::optional<Encoding> encoding_named(std::string_view handshake);

// Reads a bot's output: a handshake line, then moves among other bytes.
class MoveStream {
 public:
  static constexpr std::size_t most_skipped_in_a_tick = std::size_t{1} << 20U;

  MoveStream(bool sees_ferret, Algorithm algorithm)
      : sees_ferret_(sees_ferret), algorithm_(algorithm) {}

  // Consumes bytes from the front, up to and including the next move.
  std::optional<char> next_move(std::string_view& bytes);

  // Known once the handshake is whole.
  std::optional<Encoding> encoding() const { return encoding_; }
  Algorithm algorithm() const { return algorithm_; }
  // Whether too many bytes have come since the last move. No move is taken after that.
  bool flooded() const { return skipped_ > most_skipped_in_a_tick; }

 private:
  bool sees_ferret_;
  Algorithm algorithm_;
  std::string handshake_;
  std::optional<Encoding> encoding_;
  std::size_t skipped_ = 0;
};

}  // namespace snakeladder
