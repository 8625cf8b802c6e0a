#include "runner/stored/entrant_names.hpp"

#include <algorithm>
#include <set>

#include "runner/base/strings.hpp"
#include "runner/stored/previous_version.hpp"
#include "runner/stored/version_word.hpp"

namespace snakeladder {
namespace {

// Gives the entrants of the bot that has this name or once had it, the current one first.
std::vector<const Entrant*> versions_of(const Registry& registry, std::string_view name) {
  const auto is_named = [&](const Entrant& entrant) { return entrant.name == name; };
  // A name that is now a listed bot's own no longer finds the bot that had it before.
  const bool is_taken = std::ranges::any_of(registry.entrants, [&](const Entrant& entrant) {
    return entrant.listed && is_named(entrant);
  });
  std::set<BotId> once_named;
  for (const BotRecord& bot : registry.bots) {
    if (!is_taken && (std::ranges::count(bot.former_names, name) != 0 ||
                      std::ranges::count(bot.upload_names, name) != 0)) {
      once_named.insert(bot.id);
    }
  }
  std::vector<const Entrant*> versions;
  for (const Entrant& entrant : registry.entrants) {
    if (!entrant.same_as && (is_named(entrant) || once_named.contains(entrant.bot))) {
      versions.push_back(&entrant);
    }
  }
  std::ranges::sort(versions, std::greater(),
                    [](const Entrant* one) { return std::pair(recency_of(*one), one->id); });
  return versions;
}

// A bot that has left the config has no current version, so its last one is the previous.
std::string previous_version_of(const Registry& registry, const Entrant& latest) {
  if (!latest.listed) {
    return latest.version;
  }
  return index(latest.bot) < registry.bots.size()
             ? registry.bots[index(latest.bot)].previous_version
             : "";
}

// The database knows a bot as it was when it last played there. An edit since then, or a version
// that has played elsewhere, gives NAME@prev another meaning in the store.
void require_same_previous(const Entrant& latest, std::string_view in_database,
                           std::string_view in_store, std::string_view source) {
  if (!in_store.empty() && in_store != in_database) {
    refuse(
        "{0} has changed since it last played into {1}: {0}@prev is now version {2}, but there it "
        "was {3}. Name the version by its digits, as in {0}@{2}",
        latest.name, source, in_store, in_database.empty() ? "none" : in_database);
  }
}

// A database does not know git, so only its config can say which version a revision is.
std::string version_in_git(const Entrant& latest, std::string_view word, std::string_view source,
                           const VersionInStore& version_in_store) {
  std::string version = version_in_store ? version_in_store(std::string(word)) : "";
  if (version.empty()) {
    refuse(
        "{} cannot be looked up without the config of {}. Name the version by its digits, as in "
        "{}@{}; `snakeladder versions` lists them with their git revisions",
        word, source.empty() ? "the database" : source, latest.name, latest.version);
  }
  return version;
}

std::vector<const Entrant*> with_version(const Registry& registry, std::string_view word,
                                         std::string_view source,
                                         const VersionInStore& version_in_store) {
  const std::size_t at = name_before_version(word).size();
  std::vector<const Entrant*> versions = versions_of(registry, word.substr(0, at));
  if (versions.empty()) {
    return versions;
  }
  const Entrant& latest = *versions.front();
  const bool is_previous = word.substr(at + 1) == previous_word;
  std::string wanted(word.substr(at + 1));
  if (is_previous) {
    wanted = previous_version_of(registry, latest);
  } else if (git_ref_in(word)) {
    wanted = version_in_git(latest, word, source, version_in_store);
  }
  if (is_previous && version_in_store) {
    require_same_previous(
        latest, wanted, version_in_store(fmt::format("{}@{}", latest.name, previous_word)), source);
  }
  std::erase_if(versions, [&](const Entrant* one) {
    return !one->version.starts_with(wanted) || (is_previous && wanted.empty());
  });
  if (versions.empty() && is_previous && !wanted.empty()) {
    refuse("{} is version {}, which has played only outside {}", word, wanted, source);
  }
  if (versions.empty() && git_ref_in(word)) {
    refuse("{} is version {}, which has not played in {}", word, wanted, source);
  }
  if (versions.empty() && !latest.version.empty()) {
    refuse("{} has no bot \"{}\"; the newest version that it has is {}@{}", source, word,
           latest.name, latest.version);
  }
  return versions;
}

}  // namespace

std::vector<EntrantId> entrants_named(const Registry& registry, std::string_view word,
                                      std::string_view source,
                                      const VersionInStore& version_in_store) {
  std::vector<const Entrant*> found = versions_of(registry, word);
  if (found.empty() && word.find('@') != std::string_view::npos) {
    found = with_version(registry, word, source, version_in_store);
  }
  if (found.empty()) {
    std::set<std::string_view> names;
    for (const Entrant& entrant : registry.entrants) {
      names.insert(entrant.name);
    }
    refuse("{} has no bot \"{}\"{}", source, word,
           suggestion(word, std::vector(names.begin(), names.end())));
  }
  std::vector<EntrantId> ids(found.size());
  std::ranges::transform(found, ids.begin(), &Entrant::id);
  return ids;
}

}  // namespace snakeladder
