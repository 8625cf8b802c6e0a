#include "runner/stored/author.hpp"

#include <cstdlib>
#include <set>

#include "runner/base/strings.hpp"
#include "runner/schedule/stages.hpp"
#include "runner/stored/entrant_names.hpp"
#include "runner/stored/rulings.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

// An experiment names its bots by their commands and parameters, which are no rival's business.
void require_no_experiment(const Database& database) {
  for (const StageRecord& stage : database.stages()) {
    if (stage.kind == sprt_kind || stage.kind == sweep_kind || stage.kind == tune_kind) {
      refuse(
          "{} holds matches of `{}`, which names bots' commands and parameters; only those of "
          "`run` and `ladder` can be shown to an author",
          database.path().string(), stage.kind);
    }
  }
}

// Refuses a database in which an author could be shown what is another's.
RuledRegistry registry_for_authors(const Database& database) {
  require_no_experiment(database);
  RuledRegistry known = registry_for_reading(database);
  require_no_hidden_rename(known.specs, known.registry);
  return known;
}

// A store keeps a bot's files in versions/HASH/files, and a worker keeps its `read` files in
// read/HASH. If the text starts with such a part of a path, this gives its length, and otherwise 0.
std::size_t length_of_stored_part(std::string_view text) {
  constexpr std::size_t hash_length = 12;
  const std::string_view folder = text.starts_with("/read/") ? "/read/" : "/versions/";
  if (!text.starts_with(folder)) {
    return 0;
  }
  const std::string_view hash = text.substr(folder.size(), hash_length);
  if (hash.size() < hash_length || hash.find_first_not_of("0123456789abcdef") != hash.npos) {
    return 0;
  }
  const std::size_t length = folder.size() + hash_length;
  constexpr std::string_view files = "/files";
  return text.substr(length).starts_with(files) ? length + files.size() : length;
}

// The store may have moved since, or lie on another machine. So its place is found in the text.
std::string without_stores(std::string_view text) {
  constexpr std::string_view before_path = " \t\"'`([<=:,;";
  std::string shown;
  // Only the end of a long stderr is kept, so a line may begin in the middle of a path.
  std::size_t path_start = 0;
  while (!text.empty()) {
    if (const std::size_t length = length_of_stored_part(text); length > 0) {
      text.remove_prefix(length);
      const bool goes_on = text.starts_with('/');
      text.remove_prefix(goes_on ? 1 : 0);
      shown.resize(path_start);
      shown += goes_on ? "" : ".";
      continue;
    }
    if (text.front() == '/' && !shown.empty() &&
        before_path.find(shown.back()) != std::string_view::npos) {
      path_start = shown.size();
    }
    shown += text.front();
    if (text.front() == '\n') {
      path_start = shown.size();
    }
    text.remove_prefix(1);
  }
  return shown;
}

}  // namespace

Author Author::named(const Database& database, std::string_view word) {
  const auto [registry, warning, specs] = registry_for_authors(database);
  const Entrant* found = nullptr;
  // A bot's own name comes before another's former name, even if the bot has left.
  const auto owner = std::ranges::find(registry.entrants, word, &Entrant::name);
  if (owner != registry.entrants.end()) {
    return {*owner, config_folder_of(database)};
  }
  // A newcomer must not be given the page of the bot that once had its name.
  if (std::ranges::count(specs, word, &BotSpec::name) != 0) {
    refuse("{} has no bot \"{}\" yet; a `run` or `ladder` enters it", database.path().string(),
           word);
  }
  for (const EntrantId id : entrants_named(registry, word, database.path().string())) {
    const Entrant& entrant = registry.entrants[index(id)];
    if (found != nullptr && found->bot != entrant.bot) {
      refuse("\"{}\" may mean {} or {}; give the bot's present name", word, found->name,
             entrant.name);
    }
    found = &entrant;
  }
  return {*found, config_folder_of(database)};
}

std::vector<Author> Author::each_in(const Database& database, bool all) {
  const auto [registry, warning, specs] = registry_for_authors(database);
  const fs::path folder = config_folder_of(database);
  std::vector<Author> authors;
  std::set<BotId> known;
  for (const Entrant& entrant : registry.entrants) {
    if ((entrant.listed || all) && !known.contains(entrant.bot)) {
      known.insert(entrant.bot);
      authors.push_back({entrant, folder});
    }
  }
  return authors;
}

std::string Author::without_paths(std::string_view errors) const {
  std::string text = without_stores(errors);
  if (config_folder_.has_relative_path()) {
    replace_everywhere(text, (config_folder_ / "").string(), "");
    replace_everywhere(text, config_folder_.string(), ".");
  }
  // An interpreter may be installed in the organiser's home.
  const char* variable = std::getenv("HOME");
  if (const fs::path home = variable != nullptr ? variable : "";
      home.is_absolute() && home.has_relative_path()) {
    replace_everywhere(text, (home / "").string(), "~/");
  }
  return text;
}

}  // namespace snakeladder
