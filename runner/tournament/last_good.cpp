#include "runner/tournament/last_good.hpp"

#include <regex>

#include "runner/base/console.hpp"
#include "runner/bots/versions.hpp"
#include "runner/stored/identity.hpp"
#include "runner/tournament/locked_settings.hpp"

namespace snakeladder {

LastGoodVersions::LastGoodVersions(const Config& config, const fs::path& database)
    : config_(config), paths_(config, database), store_(config.store()) {
  const std::optional<Database> stored = read_if_used(database);
  if (!stored) {
    return;
  }
  const Registry registry = identify(stored->registry(), claims_of(config.all_bots()));
  for (const Entrant* last : last_versions_in(registry)) {
    if (last != nullptr) {
      last_in_database_[last->name] = last->version;
    }
  }
  for (const BotRecord& bot : registry.bots) {
    if (!bot.failure.cause.empty()) {
      failures_[bot.name] = bot.failure;
    }
  }
}

std::vector<std::string> LastGoodVersions::of(const BotSpec& spec) const {
  std::vector<std::string> versions = VersionFinder(store_, paths_).history(spec.name);
  if (const auto last = last_in_database_.find(spec.name); last != last_in_database_.end()) {
    std::erase(versions, last->second);
    versions.push_back(last->second);
  }
  std::erase_if(versions, [&](const std::string& version) { return !store_.first_seen(version); });
  std::ranges::reverse(versions);
  return versions;
}

void LastGoodVersions::fall_back(BotBuilder::Field& field, const BotBuilder& builder) const {
  field.broken.merge(not_understood_in(config_));
  if (field.broken.empty()) {
    return;
  }
  // A format may seed the bots in the config's order, so that is kept.
  std::map<std::string, std::size_t> positions;
  for (const BotSpec& spec : config_.all_bots()) {
    positions.emplace(spec.name, positions.size());
    if (!field.broken.contains(spec.name)) {
      continue;
    }
    for (const std::string& version : of(spec)) {
      try {
        field.ready.push_back(builder.recall(spec.name, version));
        field.ready.back().seed_name = spec.was;
        break;
      } catch (const BrokenBot&) {
        // Its interpreter or its `read` files may have gone, which an earlier one need not mind.
        continue;
      }
    }
  }
  std::ranges::sort(field.ready, {}, [&](const Contestant& bot) { return positions[bot.name]; });
}

std::map<std::string, BuildFailure> LastGoodVersions::with_hanging_builds() const {
  // Under another limit, the build may well succeed.
  const std::regex out_of_time(
      fmt::format(R"(its build took over build_ms = {}\D)", config_.match.limits.build_ms));
  std::map<std::string, BuildFailure> hanging;
  for (const BotSpec& spec : config_.bots) {
    const auto failure = failures_.find(spec.name);
    if (failure != failures_.end() &&
        std::regex_search(failure->second.cause, out_of_time,
                          std::regex_constants::match_continuous) &&
        failure->second.version == VersionFinder(store_, paths_).current_if_whole(spec)) {
      hanging.insert(*failure);
    }
  }
  return hanging;
}

std::map<std::string, BuildFailure> not_understood_in(const Config& config) {
  std::map<std::string, BuildFailure> bots;
  for (const BotSpec& spec : config.sidelined) {
    if (spec.disqualified.empty()) {
      bots[spec.name] = {"it was not understood: " + spec.not_understood};
    }
  }
  return bots;
}

void warn_of_broken(const std::string& name, const BotBuilder::Field& field,
                    std::string_view fate) {
  const std::string& cause = field.broken.at(name).cause;
  if (field.find(name) != nullptr) {
    say("warning: {} cannot play as it is now, so its last version plays on: {}", name, cause);
  } else {
    say("warning: {} cannot play, and {}: {}", name, fate, cause);
  }
}

}  // namespace snakeladder
