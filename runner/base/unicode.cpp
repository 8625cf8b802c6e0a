#include "runner/base/unicode.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <clocale>
#include <cwchar>

namespace snakeladder {
namespace {

bool steers_terminal(char32_t character) {
  return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
         (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte >= 0x20 && byte < 0x7f; });
}

std::string escaped(std::string_view text, bool keep_lines) {
  if (is_plain_ascii(text)) {
    return std::string(text);
  }
  std::string result;
  while (!text.empty()) {
    const auto first_byte = static_cast<unsigned char>(text.front());
    const auto character = take_character(text);
    if (!character) {
      result += fmt::format("\\x{:02x}", first_byte);
    } else if (!steers_terminal(*character) ||
               (keep_lines && (*character == '\n' || *character == '\t'))) {
      append_character(result, *character);
    } else {
      const auto code = static_cast<unsigned>(*character);
      result += code < 0x80 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    }
  }
  return result;
}

// The C library knows of characters' widths and kinship only in a UTF-8 locale.
template <typename Work>
auto in_utf8_locale(Work work) {
  static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const before = uselocale(utf8);
  const auto result = work();
  uselocale(before);
  return result;
}

std::size_t width_of(std::optional<char32_t> character) {
  if (!character || *character < 0x80) {
    return 1;
  }
  const int width = in_utf8_locale([&] { return wcwidth(static_cast<wchar_t>(*character)); });
  return width < 0 ? 1 : width;
}

// "?" where there is none.
std::string nearest_ascii(std::string character) {
  static auto* const converter = iconv_open("ASCII//TRANSLIT", "UTF-8");
  std::string ascii(16, '\0');
  std::array<char*, 2> at{character.data(), ascii.data()};
  std::array<std::size_t, 2> left{character.size(), ascii.size()};
  in_utf8_locale([&] { return iconv(converter, at.data(), left.data(), &at[1], &left[1]); });
  ascii.resize(ascii.size() - left[1]);
  return left[0] == 0 ? ascii : "?";
}

}  // namespace

std::optional<char32_t> take_character(std::string_view& text) {
  const auto first = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  const std::size_t length = std::countl_one(first);
  if (length == 0) {
    return first;
  }
  if (length == 1 || length > 4 || text.size() < length - 1) {
    return std::nullopt;
  }
  char32_t character = first & (0x7fU >> length);
  for (const char next : text.substr(0, length - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (byte >> 6U != 2) {
      return std::nullopt;
    }
    character = character << 6U | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  if (character < least[length] || character > 0x10ffff || (character >> 11U) == 0xd800 >> 11U) {
    return std::nullopt;
  }
  text.remove_prefix(length - 1);
  return character;
}

void append_character(std::string& text, char32_t character) {
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  const unsigned following = 1 + (character >= 0x800 ? 1 : 0) + (character >= 0x10000 ? 1 : 0);
  text += static_cast<char>(0xff80U >> following | character >> (6 * following));
  for (unsigned left = following; left > 0; --left) {
    text += static_cast<char>(0x80U | (character >> (6 * (left - 1)) & 0x3fU));
  }
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (!take_character(text)) {
      return false;
    }
  }
  return true;
}

std::string as_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    append_character(valid, take_character(text).value_or(U'\ufffd'));
  }
  return valid;
}

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) {
    take_character(text);
  }
  return count;
}

std::string printable(std::string_view text) { return escaped(text, false); }

std::string printable_lines(std::string_view text) { return escaped(text, true); }

std::string skeleton(std::string_view text) {
  std::string bones;
  while (!text.empty()) {
    std::string character;
    append_character(character, take_character(text).value_or('?'));
    const std::string ascii = character.size() > 1 ? nearest_ascii(character) : character;
    if (ascii == "?" && character.size() > 1) {
      bones += character;
    }
    for (const unsigned char letter : ascii) {
      bones.append(std::isalnum(letter) != 0 ? 1 : 0, static_cast<char>(std::tolower(letter)));
    }
  }
  return bones;
}

std::size_t display_width(std::string_view text) {
  if (is_plain_ascii(text)) {
    return text.size();
  }
  std::size_t width = 0;
  while (!text.empty()) {
    width += width_of(take_character(text));
  }
  return width;
}

std::string_view cut_to_width(std::string_view text, std::size_t width) {
  std::size_t used = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t kept = text.size() - rest.size();
    if ((used += width_of(take_character(rest))) > width) {
      return text.substr(0, kept);
    }
  }
  return text;
}

}  // namespace snakeladder
