#include "runner/base/unicode.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace snakeladder {
namespace {

// These are the control characters, the line separators and the overrides of direction.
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

std::size_t width_of(std::optional<char32_t> character) {
  const bool is_one_byte = !character || *character < 0x80;
  return is_one_byte ? 1 : utf8proc_charwidth(static_cast<utf8proc_int32_t>(*character));
}

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string normalised(std::string_view text, utf8proc_option_t options) {
  const std::string valid = as_utf8(text);
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(bytes_of(valid), std::ssize(valid), &bytes, options);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  if (size < 0) {
    throw std::bad_alloc();
  }
  return {bytes, bytes + size};
}

// Marks other than accents stay, since they are the vowels of many scripts.
bool tells_names_apart(char32_t character) {
  if (character < 0x80) {
    return std::isalnum(static_cast<int>(character)) != 0;
  }
  const char category = *utf8proc_category_string(static_cast<utf8proc_int32_t>(character));
  const bool is_punctuation_or_space = category == 'P' || category == 'Z';
  const bool is_accent = character >= 0x300 && character < 0x370;
  return !is_punctuation_or_space && !is_accent;
}

}  // namespace

std::optional<char32_t> take_character(std::string_view& text) {
  utf8proc_int32_t character = static_cast<unsigned char>(text.front());
  // Most text is ASCII, which is not worth a call into the library.
  const auto length =
      character < 0x80 ? 1 : utf8proc_iterate(bytes_of(text), std::ssize(text), &character);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? std::optional<char32_t>(character) : std::nullopt;
}

void append_character(std::string& text, char32_t character) {
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  text.append(bytes.begin(), bytes.begin() + length);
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

std::string composed(std::string_view text) {
  return is_plain_ascii(text) ? std::string(text) : normalised(text, UTF8PROC_COMPOSE);
}

std::string skeleton(std::string_view text) {
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                                      UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  const std::string decomposed = normalised(text, options);
  std::string result;
  for (std::string_view rest = decomposed; !rest.empty();) {
    const char32_t character = take_character(rest).value_or(U' ');
    if (tells_names_apart(character)) {
      append_character(result, character);
    }
  }
  return result;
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
    used += width_of(take_character(rest));
    if (used > width) {
      return text.substr(0, kept);
    }
  }
  return text;
}

}  // namespace snakeladder
