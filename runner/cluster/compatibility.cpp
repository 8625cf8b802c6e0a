#include "runner/cluster/compatibility.hpp"

#include <set>

#include "runner/base/strings.hpp"
#include "runner/stored/identity.hpp"
#include "runner/stored/last_call.hpp"

namespace snakeladder {
namespace {

// Maps bots' names to their versions.
using Versions = std::map<std::string, std::string>;

Versions listed_in(const MergeSource& source) {
  Versions versions;
  for (const Entrant& entrant : source.registry.entrants) {
    if (entrant.listed) {
      versions[entrant.name] = entrant.version;
    }
  }
  return versions;
}

Versions roster_of(const MergeSource& source, std::size_t stage) {
  Versions versions;
  for (const EntrantId id : source.stages[stage].roster) {
    const Entrant& entrant = source.registry.entrants[index(id)];
    versions[entrant.name] = entrant.version;
  }
  return versions;
}

// Names a bot that the two have in different versions, or gives an empty text.
std::string version_conflict(const Versions& here, const Versions& there) {
  for (const auto& [name, version] : here) {
    if (const auto other = there.find(name); other != there.end() && other->second != version) {
      return fmt::format("the bot versions differ: {} is {} there and {} here", name, other->second,
                         version);
    }
  }
  return {};
}

// Says why the source's plan is not a beginning of the leader's, or gives an empty text.
std::string plan_conflict(const MergeSource& source, const MergeSource& leader) {
  if (const auto& scenarios = source.settings.scenarios;
      std::ranges::mismatch(scenarios, leader.settings.scenarios).in1 != scenarios.end()) {
    return "they were run with other scenarios, or with the same in another order";
  }
  for (std::size_t at = 0; at < source.stages.size(); ++at) {
    if (at >= leader.stages.size()) {
      return "its plan is longer";
    }
    const StageRecord& here = source.stages[at];
    const StageRecord& there = leader.stages[at];
    if (std::string why = version_conflict(roster_of(source, at), roster_of(leader, at));
        !why.empty()) {
      return why;
    }
    if (here.kind != there.kind) {
      return fmt::format("format is {} there and {} here", there.kind, here.kind);
    }
    // Only a last stage is ever lengthened.
    const bool same_rounds = at + 1 == source.stages.size() ? here.end_round <= there.end_round
                                                            : here.end_round == there.end_round;
    const bool same_first_bot = here.roster.empty() || there.roster.empty() ||
                                source.registry.entrants[index(here.roster[0])].name ==
                                    leader.registry.entrants[index(there.roster[0])].name;
    if (roster_of(source, at) != roster_of(leader, at) || !same_first_bot || !same_rounds ||
        here.scenario != there.scenario || here.state != there.state ||
        here.first_group != there.first_group || here.first_round != there.first_round) {
      return "they were run with other bots or rounds, so their match ids do not agree";
    }
  }
  return {};
}

}  // namespace

MergeSource::MergeSource(const fs::path& file)
    : database(Database::open_to_read(file)),
      settings(TournamentSettings::of(database)),
      registry(database.registry()),
      stages(database.stages()) {
  database.shrink_cache();
}

std::pair<std::size_t, std::int64_t> MergeSource::plan_length() const {
  if (const std::unique_ptr<Contest> contest = current_contest(database)) {
    return {stages.size(), contest->setup().rounds};
  }
  return {stages.size(), stages.empty() ? 0 : stages.back().end_round};
}

std::size_t MergeSource::former_names() const {
  std::size_t names = 0;
  for (const BotRecord& bot : registry.bots) {
    names += bot.former_names.size();
  }
  return names;
}

void MergeSource::take_names_from(const MergeSource& source) {
  // A rename that is known here already must not be made again, since another bot may have taken
  // the old name.
  std::set<std::string> given_up;
  for (const BotRecord& bot : registry.bots) {
    given_up.insert(bot.former_names.begin(), bot.former_names.end());
  }
  std::vector<BotClaim> claims;
  for (const BotRecord& bot : source.registry.bots) {
    for (const std::string& former : bot.former_names) {
      if (!given_up.contains(former) && former != bot.name) {
        claims.push_back({bot.name, former});
      }
    }
  }
  // A name must be given up before another bot can take it.
  std::set<std::string> to_give_up;
  for (const BotClaim& claim : claims) {
    to_give_up.insert(claim.was);
  }
  std::stable_partition(claims.begin(), claims.end(),
                        [&](const BotClaim& claim) { return !to_give_up.contains(claim.name); });
  registry = identify(std::move(registry), claims);
}

void require_compatible(const MergeSource& source, const MergeSource& leader, Lineage lineage) {
  // A shard that was killed before it had a plan has nothing to disagree with.
  if (source.stages.empty()) {
    return;
  }
  std::string why = source.settings.conflict_with(leader.settings);
  if (why.empty() && lineage == Lineage::same_config) {
    why = source.settings.rank_by == leader.settings.rank_by
              ? version_conflict(listed_in(source), listed_in(leader))
              : fmt::format("rank_by is {} there and {} here", describe(leader.settings.rank_by),
                            describe(source.settings.rank_by));
  }
  if (why.empty()) {
    why = plan_conflict(source, leader);
  }
  if (!why.empty()) {
    refuse("{} cannot be merged with {}: {}", source.database.path().string(),
           leader.database.path().string(), why);
  }
}

}  // namespace snakeladder
