#include "runner/web/folder_mask.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runner/base/strings.hpp"
#include "runner/base/table.hpp"

namespace snakeladder {
namespace {

void replace_everywhere(std::string& text, std::string_view old, std::string_view now) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += now.size()) {
    text.replace(at, old.size(), now);
  }
}

}  // namespace

FolderMask::FolderMask(std::span<const Entrant> entrants) {
  std::set<std::string_view> names;
  for (const Entrant& entrant : entrants) {
    names.insert(entrant.name);
    for (const std::string_view word : split(entrant.name, ' ')) {
      const std::size_t first = word.find('/');
      if (first == word.rfind('/') ||
          (first > 0 && !mentions("=.~'\"", {word.substr(first - 1, 1)}))) {
        continue;
      }
      const std::string path(word.substr(first, word.rfind('/') + 1 - first));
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
  for (std::size_t at = 0; masked.size() < names.size() && at < folders_.size(); ++at) {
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
    const std::string quoted = json_text(path);
    replace_everywhere(json, quoted.substr(1, quoted.size() - 2), shown);
  }
  return json;
}

}  // namespace snakeladder
