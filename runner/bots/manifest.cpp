#include "runner/bots/manifest.hpp"

#include <nlohmann/json.hpp>

#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t version_digits = 12;

// A file's name need not be UTF-8, and JSON's must be, so each byte becomes one character.
std::string widened(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    append_character(text, static_cast<unsigned char>(byte));
  }
  return text;
}

std::string narrowed(const nlohmann::json& text) {
  std::string bytes;
  for (std::string_view rest = text.get_ref<const std::string&>(); !rest.empty();) {
    bytes += static_cast<char>(take_character(rest).value_or('?'));
  }
  return bytes;
}

// Takes off the folders that only the frozen copy has.
std::string as_the_user_knows_it(const std::string& key) {
  const std::string rest = key.substr(key.find('/') + 1);
  return key.starts_with(frozen_named) ? rest.substr(rest.find('/') + 1) : rest;
}

// Each change begins with its path, as in "bot.py changed".
std::vector<std::string> changes_between(const FileList& earlier, const FileList& later) {
  std::vector<std::string> changes;
  for (const auto& [key, content] : later) {
    const auto before = earlier.find(key);
    if (before == earlier.end() || before->second != content) {
      changes.push_back(key + (before == earlier.end() ? " added" : " changed"));
    }
  }
  for (const auto& [key, content] : earlier) {
    if (!later.contains(key)) {
      changes.push_back(key + " removed");
    }
  }
  return changes;
}

std::string first_few(std::vector<std::string> changes) {
  constexpr std::size_t most_named = 3;
  if (const std::size_t count = changes.size(); count > most_named) {
    changes.resize(most_named);
    changes.push_back(fmt::format("and {} more", count - most_named));
  }
  return joined(changes);
}

}  // namespace

std::string text_of_list(const FileList& files) {
  std::string text;
  for (const auto& [key, content] : files) {
    text.append(key).append(1, '\0').append(content).append(1, '\0');
  }
  return text;
}

FileList list_from_text(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '\0');
  FileList files;
  for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
    files.emplace_hint(files.end(), parts[at], parts[at + 1]);
  }
  return files;
}

std::string difference_of_lists(const FileList& earlier, const FileList& later) {
  return first_few(changes_between(earlier, later));
}

std::string Manifest::to_text() const {
  nlohmann::json json{{"algorithm", algorithm},
                      {"sees_ferret", sees_ferret},
                      {"has_dir", has_dir},
                      {"build", build},
                      {"read", read},
                      {"command", nlohmann::json::array()},
                      {"files", nlohmann::json::object()}};
  if (builtin) {
    json["builtin"] = *builtin;
  }
  if (builtin || (!command.empty() && command.front().text == own_program_word)) {
    json["revision"] = builtin_revision;
  }
  for (const CommandWord& word : command) {
    json["command"].push_back(
        nlohmann::json::array({widened(word.text), word.base, widened(word.path)}));
  }
  for (const auto& [key, content] : files) {
    json["files"][widened(key)] = widened(content);
  }
  return json.dump(1) + '\n';
}

Manifest Manifest::from_text(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(text);
    Manifest manifest{.has_dir = json.at("has_dir"),
                      .build = json.at("build"),
                      .read = json.at("read"),
                      .algorithm = json.at("algorithm"),
                      .sees_ferret = json.at("sees_ferret")};
    if (json.contains("builtin")) {
      manifest.builtin = json.at("builtin").get<Builtin>();
    }
    for (const auto& word : json.at("command")) {
      manifest.command.push_back({narrowed(word.at(0)), word.at(1), narrowed(word.at(2))});
    }
    for (const auto& item : json.at("files").items()) {
      manifest.files[narrowed(item.key())] = narrowed(item.value());
    }
    return manifest;
  } catch (const nlohmann::json::exception& error) {
    throw BrokenBot(fmt::format("its manifest in the store is damaged: {}", error.what()));
  }
}

std::string Manifest::version() const { return version_of_text(to_text()); }

std::string version_of_text(std::string_view text) {
  // Spreadsheets would read 0123 or 12e34 as a number, so such a hash is hashed again.
  for (std::string hash = hash_of_text(text);; hash = hash_of_text(hash)) {
    if (hash.find_first_of("abcdf") < version_digits) {
      return hash.substr(0, version_digits);
    }
  }
}

std::string Manifest::difference_from(const Manifest& earlier) const {
  std::vector<std::string> changes = changes_between(earlier.files, files);
  std::ranges::transform(changes, changes.begin(), as_the_user_knows_it);
  for (const auto& [same, key] :
       {std::pair(builtin == earlier.builtin, "builtin"),
        std::pair(command == earlier.command, "command"),
        std::pair(has_dir == earlier.has_dir, "dir"), std::pair(build == earlier.build, "build"),
        std::pair(read == earlier.read, "read"),
        std::pair(algorithm == earlier.algorithm, "ferret_algorithm"),
        std::pair(sees_ferret == earlier.sees_ferret, "sees_ferret")}) {
    if (!same) {
      changes.push_back(fmt::format("its {} setting changed", key));
    }
  }
  return changes.empty() ? "the built-in bots changed" : first_few(std::move(changes));
}

}  // namespace snakeladder
