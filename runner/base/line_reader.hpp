#pragma once

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// Reads text as people save it, and gives lines of UTF-8: the file may be UTF-8 or UTF-16, with or
// without a byte order mark, or Windows-1252, and its lines may end in LF, CRLF or CR.
class LineReader {
 public:
  // "-" is standard input. Throws std::invalid_argument for a file that cannot be read, and later
  // for a line that is too long.
  LineReader(const fs::path& path, std::size_t longest_line);

  bool next(std::string& line);

  const std::string& name() const { return name_; }
  // Of the last line, from 1.
  std::int64_t number() const { return number_; }

 private:
  enum class Form : std::uint8_t { unknown, bytes, utf16le, utf16be };

  bool fill();
  void decode_utf16();

  std::string name_;
  std::size_t longest_line_;
  Descriptor file_;
  Form form_ = Form::unknown;
  std::string undecoded_;
  std::string text_;
  std::size_t at_ = 0;
  bool after_return_ = false;
  std::int64_t number_ = 0;
};

}  // namespace snakeladder
