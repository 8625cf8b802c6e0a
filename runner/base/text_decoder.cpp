#include "runner/base/text_decoder.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

struct ByteOrderMark {
  std::string_view bytes;
  std::string_view encoding;
};

// The mark of UTF-32LE starts with that of UTF-16LE, so it comes first.
constexpr std::array<ByteOrderMark, 5> byte_order_marks{{{{"\xff\xfe\0\0", 4}, "UTF-32LE"},
                                                         {{"\0\0\xfe\xff", 4}, "UTF-32BE"},
                                                         {"\xff\xfe", "UTF-16LE"},
                                                         {"\xfe\xff", "UTF-16BE"},
                                                         {"\xef\xbb\xbf", "UTF-8"}}};

}  // namespace

std::string_view encoding_declared_by(std::string_view bytes) {
  for (const ByteOrderMark& mark : byte_order_marks) {
    if (bytes.starts_with(mark.bytes)) {
      return mark.encoding;
    }
  }
  return {};
}

bool is_part_of_byte_order_mark(std::string_view bytes) {
  return std::ranges::any_of(byte_order_marks, [&](const ByteOrderMark& mark) {
    return bytes.size() < mark.bytes.size() && mark.bytes.starts_with(bytes);
  });
}

TextDecoder::TextDecoder(const std::string& encoding) {
  void* const converter = iconv_open("UTF-8", encoding.c_str());
  if (converter == reinterpret_cast<void*>(-1)) {
    refuse("unknown encoding \"{}\"; `iconv -l` lists the known ones", encoding);
  }
  converter_.reset(converter);
}

void TextDecoder::Close::operator()(void* converter) const { iconv_close(converter); }

bool TextDecoder::decode(std::string& bytes, std::string& text, bool is_last_piece) {
  const auto convert = [&](char** input, std::size_t* input_left) {
    std::array<char, 16384> buffer{};
    char* output = buffer.data();
    std::size_t room = buffer.size();
    const std::size_t outcome = iconv(converter_.get(), input, input_left, &output, &room);
    const int error = outcome == static_cast<std::size_t>(-1) ? errno : 0;
    text.append(buffer.data(), output);
    return error;
  };
  char* rest = bytes.data();
  std::size_t left = bytes.size();
  int error = E2BIG;
  while (error == E2BIG) {
    error = convert(&rest, &left);
  }
  bytes.erase(0, bytes.size() - left);
  // Some encodings hold a letter back until they know that no accent follows.
  if (error == 0 && is_last_piece) {
    error = convert(nullptr, nullptr);
  }
  return error == 0 || (error == EINVAL && !is_last_piece);
}

}  // namespace snakeladder
