#include "runner/base/line_reader.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view from_0x80 = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string text;
  for (const char next : bytes) {
    const auto byte = static_cast<unsigned char>(next);
    append_character(text, byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte);
  }
  return text;
}

}  // namespace

LineReader::LineReader(const fs::path& path, std::size_t longest_line)
    : name_(path == "-" ? "standard input" : path.string()),
      longest_line_(longest_line),
      file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_) {
    refuse("{}: {}", name_, std::generic_category().message(errno));
  }
}

bool LineReader::next(std::string& line) {
  line.clear();
  bool ended = false;
  while (!ended && (at_ < text_.size() || fill())) {
    if (at_ < text_.size() && std::exchange(after_return_, false) && text_[at_] == '\n') {
      ++at_;
    }
    const auto begin = text_.begin() + static_cast<std::ptrdiff_t>(at_);
    const auto end =
        std::find_if(begin, text_.end(), [](char byte) { return byte == '\n' || byte == '\r'; });
    line.append(begin, end);
    ended = end != text_.end();
    after_return_ = after_return_ || (ended && *end == '\r');
    at_ = end - text_.begin() + (ended ? 1 : 0);
    if (line.size() > longest_line_) {
      refuse("{}:{}: the line is longer than {} bytes", name_, number_ + 1, longest_line_);
    }
  }
  if (!ended && line.empty()) {
    return false;
  }
  ++number_;
  // Files that were joined have one at the start of each part.
  if (line.starts_with(byte_order_mark)) {
    line.erase(0, byte_order_mark.size());
  }
  if (!is_utf8(line)) {
    line = from_windows_1252(line);
  }
  return true;
}

bool LineReader::fill() {
  constexpr std::size_t chunk = 65536;
  const std::size_t kept = undecoded_.size();
  undecoded_.resize(kept + chunk);
  const ssize_t size = read(file_.get(), undecoded_.data() + kept, chunk);
  if (size < 0) {
    refuse("{}: {}", name_, std::generic_category().message(errno));
  }
  undecoded_.resize(kept + size);
  text_.clear();
  at_ = 0;
  if (form_ == Form::unknown && undecoded_.size() >= 2) {
    const bool little = undecoded_.starts_with("\xff\xfe") || undecoded_[1] == '\0';
    const bool big = undecoded_.starts_with("\xfe\xff") || undecoded_[0] == '\0';
    form_ = little ? Form::utf16le : Form::bytes;
    form_ = big ? Form::utf16be : form_;
  }
  if (form_ == Form::bytes || (form_ == Form::unknown && size == 0)) {
    text_.swap(undecoded_);
  } else if (form_ != Form::unknown) {
    decode_utf16();
  }
  return size > 0 || !text_.empty();
}

void LineReader::decode_utf16() {
  const auto unit = [&](std::size_t at) -> char32_t {
    const std::size_t high = form_ == Form::utf16le ? 1 : 0;
    return static_cast<unsigned char>(undecoded_[at + high]) << 8U |
           static_cast<unsigned char>(undecoded_[at + 1 - high]);
  };
  std::size_t at = 0;
  for (; at + 2 <= undecoded_.size(); at += 2) {
    char32_t character = unit(at);
    if (character >> 10U == 0xd800 >> 10U) {
      if (at + 4 > undecoded_.size()) {
        break;
      }
      if (unit(at + 2) >> 10U == 0xdc00 >> 10U) {
        at += 2;
        character = 0x10000 + ((character & 0x3ffU) << 10U | (unit(at) & 0x3ffU));
      }
    }
    append_character(text_, character >> 11U == 0xd800 >> 11U ? U'\ufffd' : character);
  }
  undecoded_.erase(0, at);
}

}  // namespace snakeladder
