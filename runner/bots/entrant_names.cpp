#include "runner/bots/entrant_names.hpp"

#include <algorithm>
#include <set>

#include "runner/base/strings.hpp"
#include "runner/bots/previous_version.hpp"

namespace snakeladder {
namespace {

// The latest last.
std::vector<const Entrant*> versions_of(std::span<const Entrant> entrants, std::string_view name) {
  std::vector<const Entrant*> versions;
  for (const Entrant& entrant : entrants) {
    if (entrant.name == name) {
      versions.push_back(&entrant);
    }
  }
  // A name that is now a listed bot's own no longer finds the bot that had it before.
  if (std::ranges::none_of(versions, &Entrant::listed)) {
    for (const Entrant& entrant : entrants) {
      if (entrant.name != name && (std::ranges::count(entrant.former_names, name) != 0 ||
                                   std::ranges::count(entrant.upload_names, name) != 0)) {
        versions.push_back(&entrant);
      }
    }
  }
  std::ranges::stable_sort(versions, {}, [](const Entrant* one) { return recency_of(*one); });
  return versions;
}

}  // namespace

std::vector<EntrantId> entrants_named(std::span<const Entrant> entrants, std::string_view word,
                                      std::string_view source) {
  std::vector<const Entrant*> found = versions_of(entrants, word);
  if (const std::size_t at = word.rfind('@'); found.empty() && at != std::string_view::npos) {
    found = versions_of(entrants, word.substr(0, at));
    std::string wanted(word.substr(at + 1));
    if (wanted == previous_word && !found.empty()) {
      std::vector<std::string> history(found.size());
      std::ranges::transform(found, history.begin(), &Entrant::version);
      std::erase(history, "");
      wanted = previous_version(history, found.back()->listed ? found.back()->version : "")
                   .value_or(wanted);
    }
    const std::vector<const Entrant*> versions = found;
    std::erase_if(found, [&](const Entrant* one) { return !one->version.starts_with(wanted); });
    if (found.empty() && !versions.empty() && !versions.back()->version.empty()) {
      refuse("{} has no bot \"{}\"; the newest version that it has is {}@{}", source, word,
             versions.back()->name, versions.back()->version);
    }
  }
  if (found.empty()) {
    std::set<std::string_view> names;
    for (const Entrant& entrant : entrants) {
      names.insert(entrant.name);
    }
    refuse("{} has no bot \"{}\"{}", source, word,
           suggestion(word, std::vector(names.begin(), names.end())));
  }
  std::vector<EntrantId> ids(found.size());
  std::transform(found.rbegin(), found.rend(), ids.begin(), std::mem_fn(&Entrant::id));
  return ids;
}

}  // namespace snakeladder
