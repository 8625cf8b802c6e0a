#include "runner/schedule/formats.hpp"

#include <algorithm>

namespace snakeladder {

// A contest describes itself in the file of its name. When the folder is compiled as one file, that
// file may come first, and its declaration here then only seems redundant.
// NOLINTBEGIN(readability-redundant-declaration)
Format swiss_format();
Format knockout_format();
Format double_elimination_format();
// NOLINTEND(readability-redundant-declaration)

std::span<const Format> all_formats() {
  static const std::vector<Format> formats{
      {.name = "round-robin"},
      {.name = "gauntlet",
       .seeding = Format::Seeding::first_then_by_name,
       .pairings = Pairings::Kind::sets_with_first},
      {.name = "random", .pairings = Pairings::Kind::dealt},
      {.name = "mixtures", .pairings = Pairings::Kind::with_copies},
      swiss_format(),
      knockout_format(),
      double_elimination_format(),
  };
  return formats;
}

std::span<const std::string_view> format_names() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all(all_formats().size());
    std::ranges::transform(all_formats(), all.begin(), &Format::name);
    return all;
  }();
  return names;
}

const Format* find_format(std::string_view name) {
  const std::span<const Format> formats = all_formats();
  const auto found = std::ranges::find(formats, name, &Format::name);
  return found != formats.end() ? &*found : nullptr;
}

}  // namespace snakeladder
