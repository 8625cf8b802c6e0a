#include "runner/check/file_names.hpp"

#include <fmt/format.h>

#include <cctype>
#include <map>

#include "runner/base/hash.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

// A file's name has at most 255 bytes, and its draft needs some of them.
constexpr std::size_t longest_file_stem = 200;

// Writes as %2F and so on what cannot stand in a file's name, or would hide the file.
std::string escaped_for_file(std::string_view bot) {
  std::string name;
  for (const char letter : bot) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_special = letter == '/' || letter == '\\' || letter == '%' || letter == '@' ||
                            std::iscntrl(byte) != 0 || (letter == '.' && name.empty());
    name += is_special ? fmt::format("%{:02X}", byte) : std::string(1, letter);
  }
  return name;
}

// Names that have the same key may be one file on Windows or macOS.
std::string key_without_case(std::string_view name) {
  const std::string whole = composed(name);
  std::string key;
  for (std::string_view rest = whole; !rest.empty();) {
    const std::string_view before = rest;
    take_character(rest);
    const std::string_view character = before.substr(0, before.size() - rest.size());
    const std::string plain = skeleton(character);
    // The length keeps a letter with an accent apart from the same letter without.
    key += fmt::format("{}{}", character.size(), plain.empty() ? character : plain);
  }
  return key;
}

std::string_view start_that_fits(std::string_view name) {
  std::string_view rest = name;
  while (!rest.empty() && name.size() - rest.size() < longest_file_stem) {
    take_character(rest);
  }
  return name.substr(0, name.size() - rest.size());
}

}  // namespace

std::vector<std::string> file_names_for(std::span<const std::string> bots) {
  std::vector<std::string> names;
  std::map<std::string, int> uses;
  for (const std::string& bot : bots) {
    ++uses[key_without_case(names.emplace_back(escaped_for_file(bot)))];
  }
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (names[at].size() > longest_file_stem || uses[key_without_case(names[at])] > 1) {
      // The hash stays the same when other bots come and go.
      names[at] = fmt::format("{}@{:.8}", start_that_fits(names[at]), hash_of_text(bots[at]));
    }
  }
  return names;
}

}  // namespace snakeladder
