#pragma once

#include <optional>
#include <string>

namespace snakeladder {

// Removes one character from the front of UTF-8 text that is not empty. For a byte that starts
// none, removes that byte and returns nothing.
std::optional<char32_t> take_character(std::string_view& text);
void append_character(std::string& text, char32_t character);

bool is_utf8(std::string_view text);
// Replaces each byte that is not UTF-8 by U+FFFD.
std::string as_utf8(std::string_view text);
std::size_t count_characters(std::string_view text);

// Returns text that cannot steer a terminal. Control characters, direction overrides and bytes that
// are not UTF-8 are written as escapes.
std::string printable(std::string_view text);
// Works like `printable`, but keeps line breaks and tabs.
std::string printable_lines(std::string_view text);

// Joins letters with their accents (NFC), so that texts which Unicode calls equal have equal bytes.
std::string composed(std::string_view text);
// Removes letter case, accents, width and punctuation, so that similar spellings become equal.
std::string skeleton(std::string_view text);

// These measure printable text in a terminal's columns.
std::size_t display_width(std::string_view text);
std::string_view cut_to_width(std::string_view text, std::size_t width);

}  // namespace snakeladder
