#pragma once

#include <optional>
#include <string>

namespace snakeladder {

// Removes one character from the front of UTF-8 text that is not empty. For a byte that starts
// none, removes that byte and returns nothing.
std::optional<char32_t> take_character(std::string_view& text);
void append_character(std::string& text, char32_t character);

bool is_utf8(std::string_view text);
// With U+FFFD for each byte that is not.
std::string as_utf8(std::string_view text);
std::size_t count_characters(std::string_view text);

// Text that cannot steer a terminal: control characters, direction overrides and bytes that are
// not UTF-8 are written as escapes.
std::string printable(std::string_view text);
// The same, but line breaks and tabs stay.
std::string printable_lines(std::string_view text);

// What is left without letter case, accents, width and punctuation: the same for two spellings of
// one name.
std::string skeleton(std::string_view text);

// In terminal columns, for printable text.
std::size_t display_width(std::string_view text);
std::string_view cut_to_width(std::string_view text, std::size_t width);

}  // namespace snakeladder
