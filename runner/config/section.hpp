#pragma once

#include <toml++/toml.h>

#include <map>

#include "runner/base/params.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {

// Reads one table of a config file. Keys match in any letter case. Each fault is thrown with its
// line.
class Section {
 public:
  // Refuses keys that are not `known`. `misplaced` maps keys of other tables to where they belong.
  Section(const toml::table& table, std::string file, std::span<const std::string_view> known,
          const std::map<std::string_view, std::string_view>& misplaced);

  bool has(std::string_view key) const { return nodes_.contains(key); }

  // These leave `value` as it is if the key is not there.
  template <typename Integer>
  void read(std::string_view key, Integer& value, std::int64_t least, std::int64_t most) const {
    if (has(key)) {
      value = static_cast<Integer>(integer(key, least, most));
    }
  }
  void read(std::string_view key, std::optional<double>& value, double least, double most) const;
  void read(std::string_view key, bool& value) const;
  void read(std::string_view key, std::string& value) const;
  void read(std::string_view key, std::vector<std::string>& values) const;
  void read(std::string_view key, Params& params) const;
  // Takes an array of words, or a string that is split as a shell would split it.
  void read_words(std::string_view key, std::vector<std::string>& words) const;
  // Numbers and booleans become text.
  void read(std::string_view key, std::map<std::string, std::string>& texts) const;

  template <typename Enum>
  Enum keyword(std::string_view key, std::span<const std::string_view> known) const {
    std::string word;
    read(key, word);
    return at_key(key, [&] { return parse_keyword<Enum>(word, known, key); });
  }

  bool is_text(std::string_view key) const { return has(key) && nodes_.at(key)->is_string(); }
  bool is_list(std::string_view key) const { return has(key) && nodes_.at(key)->is_array(); }
  // These two need a key that is a list. The second gives a section in which that is the only key,
  // and has one of the list's values.
  std::size_t list_size(std::string_view key) const { return nodes_.at(key)->as_array()->size(); }
  Section item(std::string_view key, std::size_t at) const;
  Section without_lists() const;
  // Returns an empty table if the key is not there.
  const toml::table& table(std::string_view key) const;
  std::vector<const toml::table*> tables(std::string_view key) const;

  // Returns the key's line, or the table's if the key is not there.
  std::uint32_t line(std::string_view key) const;
  [[noreturn]] void fail(std::string_view key, std::string_view cause) const;

  // Calls `work`, and adds the key's file and line to any refusal that it throws.
  template <typename Work>
  auto at_key(std::string_view key, Work work) const {
    try {
      return work();
    } catch (const std::invalid_argument& error) {
      fail(key, error.what());
    }
  }

 private:
  std::int64_t integer(std::string_view key, std::int64_t least, std::int64_t most) const;
  [[noreturn]] void fail_type(std::string_view key, std::string_view wanted) const;
  const toml::table& inline_table(std::string_view key, std::string_view example) const;
  [[noreturn]] void fail_at(const toml::node& node, std::string_view cause) const;
  std::string checked_text(std::string_view key, const toml::node& node) const;

  const toml::table& table_;
  std::string file_;
  std::map<std::string_view, const toml::node*> nodes_;
};

}  // namespace snakeladder
