#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace snakeladder {

// Changes keys of [[bot]] tables in a config's text, and leaves every other byte as it is.
class ConfigEditor {
 public:
  // The text must be a sound config, with Unix line ends.
  explicit ConfigEditor(std::string text);

  // Call this at most once for each bot and key. An empty value removes the key.
  void set(const std::string& bot, const std::string& key, const std::string& value);
  // Works like set, for a value that is written as TOML already, such as true.
  void set_literal(const std::string& bot, const std::string& key, const std::string& literal);
  // Removes this line if it stands right above a table whose first key is this bot's name.
  void remove_comment_above(const std::string& bot, std::string_view line);
  void append(std::string_view lines) { appended_ += lines; }
  std::string text() const;

 private:
  // These hold offsets in the text.
  struct Key {
    std::size_t line_begins;
    std::size_t value_begins;
    std::size_t value_ends;
    std::size_t line_ends;  // past the newline
  };
  struct Edit {
    std::size_t begins;
    std::size_t ends;
    std::string text;
  };

  std::string text_;
  std::map<std::string, std::map<std::string, Key>> bots_;
  std::vector<Edit> edits_;
  std::string appended_;
};

}  // namespace snakeladder
