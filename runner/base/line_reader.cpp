#include "runner/base/line_reader.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {

LineReader::LineReader(const fs::path& path, std::size_t longest_line,
                       std::optional<std::string> encoding)
    : name_(path == "-" ? "standard input" : path.string()),
      longest_line_(longest_line),
      named_encoding_(std::move(encoding)),
      file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_) {
    refuse("{}: {}", name_, std::generic_category().message(errno));
  }
}

bool LineReader::next(std::string& line) {
  line.clear();
  bool ended = false;
  while (!ended) {
    if (at_ == text_.size()) {
      if (bad_bytes_follow_) {
        refuse_bytes(line);
      }
      if (at_end_of_file_) {
        break;
      }
      fill();
      continue;
    }
    // The LF of a CRLF belongs to the line before.
    if (after_return_ && text_[at_] == '\n') {
      ++at_;
    }
    const auto begin = text_.begin() + static_cast<std::ptrdiff_t>(at_);
    const auto end =
        std::find_if(begin, text_.end(), [](char byte) { return byte == '\n' || byte == '\r'; });
    line.append(begin, end);
    ended = end != text_.end();
    after_return_ = ended && *end == '\r';
    at_ = end - text_.begin() + (ended ? 1 : 0);
    if (line.size() > longest_line_) {
      refuse("{}:{}: the line is longer than {} bytes", name_, number_ + 1, longest_line_);
    }
  }
  if (!ended && line.empty()) {
    return false;
  }
  if (!is_utf8(line) || line.find('\0') != std::string::npos) {
    refuse_bytes(line);
  }
  ++number_;
  // Files that were joined have a byte order mark at the start of each part.
  if (constexpr std::string_view mark = "\ufeff"; line.starts_with(mark)) {
    line.erase(0, mark.size());
  }
  return true;
}

void LineReader::fill() {
  read_more();
  if (encoding_.empty()) {
    choose_encoding();
  }
  text_.clear();
  at_ = 0;
  if (decoder_) {
    bad_bytes_follow_ = !decoder_->decode(undecoded_, text_, at_end_of_file_);
  } else {
    text_.swap(undecoded_);
  }
}

void LineReader::read_more() {
  constexpr std::size_t chunk = 65536;
  const std::size_t kept = undecoded_.size();
  undecoded_.resize(kept + chunk);
  const ssize_t size = read(file_.get(), undecoded_.data() + kept, chunk);
  if (size < 0) {
    refuse("{}: {}", name_, std::generic_category().message(errno));
  }
  undecoded_.resize(kept + size);
  at_end_of_file_ = size == 0;
}

void LineReader::choose_encoding() {
  while (!at_end_of_file_ && is_part_of_byte_order_mark(undecoded_)) {
    read_more();
  }
  encoding_ = encoding_declared_by(undecoded_);
  if (encoding_.empty()) {
    const std::string named = named_encoding_.value_or("");
    encoding_ = named.empty() ? "UTF-8" : named;
  } else {
    // The mark overrules --encoding, so that option is no remedy for this file.
    named_encoding_.reset();
  }
  if (encoding_ != "UTF-8") {
    decoder_.emplace(encoding_);
  }
}

void LineReader::refuse_bytes(std::string_view line) const {
  if (line.starts_with("SQLite format 3")) {
    refuse("{} is a database, not a config or other text; name a database with --db", name_);
  }
  std::string remedy = "save the file as plain text in UTF-8";
  if (named_encoding_) {
    const bool has_zero_bytes = line.find('\0') != std::string_view::npos;
    const std::string_view wide = line.starts_with('\0') ? "UTF-16BE" : "UTF-16LE";
    remedy += fmt::format(", or name its encoding, such as --encoding {}",
                          has_zero_bytes ? wide : "windows-1252");
  }
  refuse("{}:{}: this line is not text in {}; {}", name_, number_ + 1, encoding_, remedy);
}

}  // namespace snakeladder
