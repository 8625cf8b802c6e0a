#include "runner/match/move_stream.hpp"

namespace snakeladder {
namespace {

// This is longer than any known handshake, so cutting a line to this length cannot turn it into
// one.
constexpr std::size_t handshake_kept = 16;

}  // namespace

std::optional<Encoding> encoding_named(std::string_view handshake) {
  if (handshake == "ascii" || handshake == "latin1") {
    return Encoding::ascii;
  }
  if (handshake == "utf8") {
    return Encoding::utf8;
  }
  for (const std::string_view family : {"utf16", "ucs2"}) {
    if (handshake.starts_with(family)) {
      const std::string_view order = handshake.substr(family.size());
      if (order == "le" || order == "be") {
        return order == "le" ? Encoding::utf16le : Encoding::utf16be;
      }
      if (order.empty() || order == "ne") {
        return std::endian::native == std::endian::little ? Encoding::utf16le : Encoding::utf16be;
      }
    }
  }
  return std::nullopt;
}

void Answer::add(std::string_view bytes) {
  for (const char byte : bytes) {
    if (is_move(byte)) {
      ++moves;
    } else if (static_cast<unsigned char>(byte) > ' ') {
      ++other_bytes;
    }
  }
}

std::optional<char> MoveStream::next_move(std::string_view& bytes) {
  while (!bytes.empty() && !flooded()) {
    const char byte = bytes.front();
    bytes.remove_prefix(1);
    ++skipped_;
    if (encoding_ && first_answer_.moves == 0) {
      first_answer_.add({&byte, 1});
      first_answer_.add(is_move(byte) ? bytes : "");
    }
    if (!encoding_) {
      if (byte == '\n') {
        encoding_ = encoding_named(line_).value_or(Encoding::utf8);
        skipped_ = 0;
      } else if (byte != '\0' && line_.size() < handshake_kept) {
        line_ += byte;
      }
    } else if (expects_ready_) {
      if (byte == '\n' && line_.ends_with("ready")) {
        return byte;
      }
      if (byte != '\0' && byte != '\r') {
        line_.erase(0, line_.size() >= handshake_kept ? 1 : 0).push_back(byte);
      }
    } else if (is_move(byte)) {
      skipped_ = 0;
      return byte;
    } else if (sees_ferret_ && (byte == 'w' || byte == 'f')) {
      algorithm_ = byte == 'w' ? Algorithm::left_wall : Algorithm::forgetful;
    }
  }
  return std::nullopt;
}

}  // namespace snakeladder
