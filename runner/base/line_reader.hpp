#pragma once

#include "runner/base/descriptor.hpp"
#include "runner/base/text_decoder.hpp"

namespace snakeladder {

// Reads a text file as lines of UTF-8, which may end in LF, CRLF or CR. The file is in the encoding
// that its byte order mark declares, or else in the one that the user named, or else in UTF-8.
class LineReader {
 public:
  // "-" is standard input. `encoding` is the value of --encoding, for a command that has that
  // option: empty if it was not given. Throws std::invalid_argument for a file that cannot be read.
  LineReader(const fs::path& path, std::size_t longest_line,
             std::optional<std::string> encoding = std::nullopt);

  // Throws std::invalid_argument for a line that is too long, or is not text in that encoding.
  bool next(std::string& line);

  const std::string& name() const { return name_; }
  // Gives the number of the last line that was read, counting from 1.
  std::int64_t number() const { return number_; }

 private:
  void fill();
  void read_more();
  void choose_encoding();
  [[noreturn]] void refuse_bytes(std::string_view line) const;

  std::string name_;
  std::size_t longest_line_;
  std::optional<std::string> named_encoding_;
  Descriptor file_;
  std::string encoding_;                // empty until the first bytes have been read
  std::optional<TextDecoder> decoder_;  // UTF-8 needs none
  std::string undecoded_;
  std::string text_;
  std::size_t at_ = 0;
  bool at_end_of_file_ = false;
  bool bad_bytes_follow_ = false;
  bool after_return_ = false;
  std::int64_t number_ = 0;
};

}  // namespace snakeladder
