#include "runner/bots/versions.hpp"

#include "runner/base/strings.hpp"
#include "runner/bots/checkout.hpp"
#include "runner/bots/old_names.hpp"
#include "runner/bots/read_inventory.hpp"
#include "runner/stored/identity.hpp"
#include "runner/stored/previous_version.hpp"
#include "runner/stored/version_word.hpp"

namespace snakeladder {
namespace {

// A bot with `from` lays its own options over those of the version that it names.
Variant with_own_options(Variant named, const BotSpec& spec) {
  BotOptions options = spec.options;
  options.params.merge(named.options.params);
  options.env.merge(named.options.env);
  options.keep_alive = spec.gives_keep_alive ? options.keep_alive : named.options.keep_alive;
  options.move_ms = options.move_ms ? options.move_ms : named.options.move_ms;
  options.read_hash = named.options.read_hash;
  return {named.build, options};
}

}  // namespace

std::vector<std::string> with_versions_from_git(std::vector<std::string> versions,
                                                const GitOrigins& origins) {
  for (const auto& [version, origin] : origins) {
    if (std::ranges::count(versions, version) == 0) {
      versions.push_back(version);
    }
  }
  return versions;
}

VersionFinder::Makings VersionFinder::makings_of_files(const BotSpec& spec,
                                                       const fs::path& stand_in) const {
  const Manifest manifest = Inventory(spec, paths_, stand_in).manifest();
  return {manifest, {manifest.version(), spec.options}};
}

VersionFinder::Makings VersionFinder::makings_named(std::string_view word) const {
  if (git_ref_in(word)) {
    const Checkout checkout(word, paths_);
    return makings_of_files(checkout.bot(), checkout.dir());
  }
  const Variant variant = store_.variant(stored(word));
  return {store_.find(variant.build).value_or(Manifest()), variant};
}

std::string VersionFinder::version_of(const Makings& makings) const {
  const Manifest& manifest = makings.manifest;
  Variant variant = makings.variant;
  if (!manifest.read.empty() && variant.options.read_hash.empty()) {
    variant.options.read_hash = ReadInventory(manifest.read, paths_)
                                    .contents(store_, ReadInventory::NewHashes::forget)
                                    .hash;
  }
  return variant.version(manifest.builtin);
}

std::string VersionFinder::current(const BotSpec& spec) const {
  if (spec.from.empty()) {
    return version_of(makings_of_files(spec, {}));
  }
  const Makings named = makings_named(spec.from);
  return version_of({named.manifest, with_own_options(named.variant, spec)});
}

std::vector<std::string> VersionFinder::read_paths(const BotSpec& spec) const {
  // A ladder asks this again and again, so it must not run git.
  if (git_ref_in(spec.from)) {
    const BotSpec* source = bot_in(spec.from);
    return source != nullptr ? source->read : std::vector<std::string>();
  }
  return spec.from.empty() ? spec.read : makings_named(spec.from).manifest.read;
}

std::string VersionFinder::current_if_whole(const BotSpec& spec) const {
  try {
    return current(spec);
  } catch (const BrokenBot&) {
    return {};
  }
}

Variant VersionFinder::variant_from(const BotSpec& spec) const {
  return with_own_options(store_.variant(stored(spec.from)), spec);
}

const BotSpec* VersionFinder::bot_in(std::string_view word) const {
  return find_bot_by_any_name(*paths_.whole_config, name_before_version(word));
}

std::vector<std::string> VersionFinder::earlier_names(const BotSpec& spec) const {
  if (spec.was.empty()) {
    return {};
  }
  const std::vector<BotRecord> known = store_.known_bots();
  const std::vector<BotClaim> claims = claims_of(paths_.whole_config->all_bots());
  std::vector<std::string> names{spec.was};
  const auto add = [&](const std::string& name) {
    const bool is_in_use = std::ranges::count(claims, name, &BotClaim::name) != 0;
    if (!is_in_use && std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  };
  for (const BotId bot : earlier_selves(known, {spec.name, spec.was}, claims)) {
    std::ranges::for_each(known[index(bot)].former_names, add);
    add(known[index(bot)].name);
  }
  return names;
}

std::vector<std::string> VersionFinder::all_names(std::string_view word) const {
  const BotSpec* spec = bot_in(word);
  std::vector<std::string> names;
  if (spec != nullptr) {
    names = earlier_names(*spec);
  }
  names.emplace_back(spec != nullptr ? spec->name : name_before_version(word));
  // The history of a name that was given up ends earlier than that of the name which followed it.
  std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
    return store_.later_name(name).has_value();
  });
  return names;
}

// A newcomer with a renamed bot's old name must never play that bot's code as its own.
bool VersionFinder::was_anothers(const std::string& name, std::string_view word) const {
  const BotSpec* spec = bot_in(word);
  return spec != nullptr && was_given_up_by_another(*paths_.whole_config, name, *spec);
}

GitOrigins VersionFinder::git_origins(std::string_view word) const {
  GitOrigins origins;
  for (const std::string& name : all_names(word)) {
    if (was_anothers(name, word)) {
      continue;
    }
    for (const auto& [version, origin] : store_.git_origins(name)) {
      origins[version] = origin;
    }
  }
  return origins;
}

std::vector<std::string> VersionFinder::history(std::string_view word) const {
  std::vector<std::string> versions;
  for (const std::string& name : all_names(word)) {
    const std::vector<std::string> later = was_anothers(name, word)
                                               ? store_.history_left_behind(name)
                                               : store_.history_with_gaps(name);
    std::erase_if(versions,
                  [&](const std::string& one) { return std::ranges::count(later, one) != 0; });
    versions.insert(versions.end(), later.begin(), later.end());
  }
  return versions;
}

std::string VersionFinder::stored(std::string_view word) const {
  if (git_ref_in(word)) {
    return version_of(makings_named(word));
  }
  const std::string name(name_before_version(word));
  std::string wanted = folded(word.substr(name.size() + 1));
  std::vector<std::string> versions = history(word);
  if (wanted == previous_word) {
    const BotSpec* spec = bot_in(word);
    if (spec != nullptr && !git_ref_in(spec->from) && spec->from.ends_with(previous_word)) {
      throw BrokenBot(fmt::format("{} is itself from @prev; name a version by its digits", name));
    }
    const auto previous = previous_version(versions, spec != nullptr ? current(*spec) : "");
    if (!previous || previous == BotStore::gap) {
      throw BrokenBot(
          fmt::format("no earlier version of {0} has played, or it was pruned; a run, match or "
                      "sprt before an edit keeps one",
                      name));
    }
    return *previous;
  }
  std::erase(versions, BotStore::gap);
  GitOrigins origins = git_origins(word);
  std::erase_if(origins, [&](const auto& origin) { return !store_.first_seen(origin.first); });
  versions = with_versions_from_git(std::move(versions), origins);
  const std::string known = versions.empty() ? "none" : joined(versions);
  std::erase_if(versions, [&](const std::string& version) { return !version.starts_with(wanted); });
  // A variant from the command line has no history.
  if (versions.empty() && wanted.find_first_not_of("0123456789abcdef") == std::string::npos &&
      store_.first_seen(wanted)) {
    return wanted;
  }
  if (versions.size() != 1 || wanted.empty()) {
    const bool is_digits = wanted.find_first_not_of("0123456789abcdef") == std::string::npos;
    throw BrokenBot(fmt::format(
        "{} names {} version; the store has {}{}", word,
        versions.size() > 1 ? "more than one" : "no", known,
        is_digits ? "" : fmt::format(". A git revision is named as in {}@git/main", name)));
  }
  return versions.front();
}

}  // namespace snakeladder
