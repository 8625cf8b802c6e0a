#include "runner/web/folder_mask.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// A slash starts a path unless it follows a folder's name. An option's letter, as in -I/opt,
// is not such a name.
bool starts_path(std::string_view name, std::size_t slash) {
  const std::string_view before = name.substr(0, slash);
  const std::string_view word = before.substr(before.find_last_of(" '\"=:,;&|(@") + 1);
  return word.empty() || word == "." || word == ".." || word == "~" || word.starts_with('-');
}

// A path ends with its word. A space belongs to the word if it is quoted or follows a backslash.
std::size_t end_of_path(std::string_view name, std::size_t start) {
  char quote = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '\\') {
      ++at;
    } else if (name[at] == quote) {
      quote = 0;
    } else if (quote == 0 && (name[at] == '\'' || name[at] == '"')) {
      quote = name[at];
    } else if (at > start &&
               (name.substr(at).starts_with(" /") || (quote == 0 && name[at] == ' '))) {
      return at;
    }
  }
  return name.size();
}

// Gives each path in a name, up to and with its last slash.
std::vector<std::string> folders_in(std::string_view name) {
  std::vector<std::string> folders;
  for (std::size_t start = name.find('/'); start != std::string_view::npos;) {
    std::size_t last = start;
    if (starts_path(name, start)) {
      last = name.substr(0, end_of_path(name, start)).rfind('/');
    }
    if (last > start) {
      folders.emplace_back(name.substr(start, last + 1 - start));
    }
    start = name.find('/', last + 1);
  }
  return folders;
}

}  // namespace

FolderMask::FolderMask(std::span<const Entrant> entrants) {
  std::set<std::string_view> names;
  for (const Entrant& entrant : entrants) {
    names.insert(entrant.name);
    for (const std::string& path : folders_in(entrant.name)) {
      if (std::ranges::count(folders_, path, &Folder::path) == 0) {
        folders_.push_back({path, {}});
      }
    }
  }
  std::ranges::stable_sort(folders_, std::greater(),
                           [](const Folder& one) { return one.path.size(); });

  std::set<std::string> masked;
  for (const std::string_view name : names) {
    masked.insert(in_text(std::string(name)));
  }
  if (masked.size() == names.size()) {
    return;
  }
  for (std::size_t at = 0; at < folders_.size(); ++at) {
    folders_[at].shown = fmt::format("[folder {}]", at + 1);
  }
}

std::string FolderMask::in_text(std::string text) const {
  for (const auto& [path, shown] : folders_) {
    replace_everywhere(text, path, shown);
  }
  return text;
}

std::string FolderMask::in_json(std::string json) const {
  for (const auto& [path, shown] : folders_) {
    const std::string quoted = json_string(path);
    replace_everywhere(json, quoted.substr(1, quoted.size() - 2), shown);
  }
  return json;
}

}  // namespace snakeladder
