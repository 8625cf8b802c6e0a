#include "runner/bots/versions.hpp"

#include "runner/base/strings.hpp"
#include "runner/bots/read_inventory.hpp"
#include "runner/stored/identity.hpp"
#include "runner/stored/previous_version.hpp"

namespace snakeladder {

std::string VersionFinder::current(const BotSpec& spec) const {
  Variant variant;
  Manifest manifest;
  if (spec.from.empty()) {
    manifest = Inventory(spec, paths_).manifest();
    variant = {manifest.version(), spec.options};
  } else {
    variant = variant_from(spec);
    manifest = store_.find(variant.build).value_or(Manifest());
  }
  if (!manifest.read.empty() && variant.options.read_hash.empty()) {
    variant.options.read_hash = ReadInventory(manifest.read, paths_)
                                    .contents(store_, ReadInventory::NewHashes::forget)
                                    .hash;
  }
  return variant.version(manifest.builtin);
}

std::vector<std::string> VersionFinder::read_paths(const BotSpec& spec) const {
  return spec.from.empty() ? spec.read
                           : store_.find(variant_from(spec).build).value_or(Manifest()).read;
}

std::string VersionFinder::current_if_whole(const BotSpec& spec) const {
  try {
    return current(spec);
  } catch (const BrokenBot&) {
    return {};
  }
}

Variant VersionFinder::variant_from(const BotSpec& spec) const {
  Variant variant = store_.variant(stored(spec.from));
  BotOptions options = spec.options;
  options.params.merge(variant.options.params);
  options.env.merge(variant.options.env);
  options.keep_alive = spec.gives_keep_alive ? options.keep_alive : variant.options.keep_alive;
  options.move_ms = options.move_ms ? options.move_ms : variant.options.move_ms;
  options.read_hash = variant.options.read_hash;
  return {variant.build, options};
}

const BotSpec* VersionFinder::bot_in(std::string_view word) const {
  return paths_.whole_config->find_bot(word.substr(0, word.rfind('@')));
}

std::vector<std::string> VersionFinder::earlier_names(const BotSpec& spec) const {
  if (spec.was.empty()) {
    return {};
  }
  const std::vector<BotRecord> known = store_.known_bots();
  std::vector<std::string> names{spec.was};
  const auto add = [&](const std::string& name) {
    if (name != spec.name && std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  };
  const std::vector<BotClaim> claims = claims_of(paths_.whole_config->all_bots());
  for (const BotId bot : earlier_selves(known, {spec.name, spec.was}, claims)) {
    std::ranges::for_each(known[index(bot)].former_names, add);
    add(known[index(bot)].name);
  }
  return names;
}

std::vector<std::string> VersionFinder::history(std::string_view word) const {
  const BotSpec* spec = bot_in(word);
  std::vector<std::string> names;
  if (spec != nullptr) {
    names = earlier_names(*spec);
  }
  names.emplace_back(spec != nullptr ? spec->name : word.substr(0, word.rfind('@')));
  std::vector<std::string> versions;
  for (const std::string& name : names) {
    const std::vector<std::string> later = store_.history_with_gaps(name);
    std::erase_if(versions,
                  [&](const std::string& one) { return std::ranges::count(later, one) != 0; });
    versions.insert(versions.end(), later.begin(), later.end());
  }
  return versions;
}

std::string VersionFinder::stored(std::string_view word) const {
  const std::string name(word.substr(0, word.rfind('@')));
  std::string wanted = folded(word.substr(name.size() + 1));
  std::vector<std::string> versions = history(word);
  if (wanted == previous_word) {
    const BotSpec* spec = bot_in(word);
    if (spec != nullptr && spec->from.ends_with(previous_word)) {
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
  const std::string known = versions.empty() ? "none" : joined(versions);
  std::erase_if(versions, [&](const std::string& version) { return !version.starts_with(wanted); });
  // A variant from the command line has no history.
  if (versions.empty() && wanted.find_first_not_of("0123456789abcdef") == std::string::npos &&
      store_.first_seen(wanted)) {
    return wanted;
  }
  if (versions.size() != 1 || wanted.empty()) {
    throw BrokenBot(fmt::format("{} names {} version; the store has {}", word,
                                versions.size() > 1 ? "more than one" : "no", known));
  }
  return versions.front();
}

}  // namespace snakeladder
