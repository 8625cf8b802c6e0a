#include "runner/config/config_editor.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "runner/base/json.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {

ConfigEditor::ConfigEditor(std::string text) : text_(std::move(text)) {
  std::vector<std::size_t> line_starts{0};
  for (std::size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\n') {
      line_starts.push_back(at + 1);
    }
  }
  line_starts.push_back(text_.size());
  // The parser counts columns in characters, from 1.
  const auto offset_of = [&](toml::source_position position) {
    std::string_view rest = std::string_view(text_).substr(line_starts[position.line - 1]);
    for (std::uint32_t column = 1; column < position.column && !rest.empty(); ++column) {
      take_character(rest);
    }
    return text_.size() - rest.size();
  };
  for (const auto& [name, tables] : toml::parse(text_)) {
    if (folded(name.str()) != "bot" || !tables.is_array_of_tables()) {
      continue;
    }
    for (const toml::node& table : *tables.as_array()) {
      std::string bot;
      std::map<std::string, Key> keys;
      for (const auto& [key, value] : *table.as_table()) {
        const auto& [begin, end, path] = value.source();
        keys[folded(key.str())] = {line_starts[begin.line - 1], offset_of(begin), offset_of(end),
                                   line_starts[end.line]};
        if (folded(key.str()) == "name") {
          bot = value.value_or(std::string());
        }
      }
      bots_[bot] = std::move(keys);
    }
  }
}

void ConfigEditor::set(const std::string& bot, const std::string& key, const std::string& value) {
  set_literal(bot, key, value.empty() ? "" : json_string(value));
}

void ConfigEditor::set_literal(const std::string& bot, const std::string& key,
                               const std::string& literal) {
  const std::map<std::string, Key>& keys = bots_.at(bot);
  const auto found = keys.find(key);
  if (found == keys.end() && !literal.empty()) {
    edits_.push_back(
        {keys.at("name").line_ends, keys.at("name").line_ends, key + " = " + literal + '\n'});
  } else if (found != keys.end() && !literal.empty()) {
    edits_.push_back({found->second.value_begins, found->second.value_ends, literal});
  } else if (found != keys.end()) {
    // A comment at the end of the line stays.
    const std::size_t next = text_.find_first_not_of(" \t", found->second.value_ends);
    edits_.push_back(
        {found->second.line_begins, text_[next] == '#' ? next : found->second.line_ends, ""});
  }
}

void ConfigEditor::remove_comment_above(const std::string& bot, std::string_view line) {
  const std::string heading = fmt::format("{}[[bot]]\n", line);
  const std::string_view before(text_.data(), bots_.at(bot).at("name").line_begins);
  if (before.ends_with(heading)) {
    const std::size_t begins = before.size() - heading.size();
    edits_.push_back({begins, begins + line.size(), ""});
  }
}

std::string ConfigEditor::text() const {
  std::vector<Edit> edits = edits_;
  std::ranges::stable_sort(edits, {},
                           [](const Edit& edit) { return std::pair(edit.begins, edit.ends); });
  std::string text;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    text.append(text_, copied, std::max(edit.begins, copied) - copied).append(edit.text);
    copied = edit.ends;
  }
  return text.append(text_, copied) + appended_;
}

}  // namespace snakeladder
