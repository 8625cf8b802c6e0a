#pragma once

#include <memory>
#include <string>

namespace snakeladder {

// Returns iconv's name for the encoding that a leading byte order mark declares, or an empty text.
std::string_view encoding_declared_by(std::string_view bytes);
// Whether more bytes could still turn these into a byte order mark.
bool is_part_of_byte_order_mark(std::string_view bytes);

// Turns bytes of one encoding into UTF-8, piece by piece.
class TextDecoder {
 public:
  // Throws std::invalid_argument if iconv does not know the encoding.
  explicit TextDecoder(const std::string& encoding);

  // Moves all whole characters from `bytes` to the end of `text`. Returns false if it stopped at
  // bytes that are no character, or if the last piece ends in the middle of one.
  bool decode(std::string& bytes, std::string& text, bool is_last_piece);

 private:
  struct Close {
    void operator()(void* converter) const;
  };

  std::unique_ptr<void, Close> converter_;
};

}  // namespace snakeladder
