#include "runner/cluster/merged_rulings.hpp"

#include <algorithm>
#include <map>

#include "runner/base/console.hpp"
#include "runner/stored/identity.hpp"
#include "storage/editor.hpp"

namespace snakeladder {

void agree_on_names(std::deque<MergeSource>& sources, const MergeSource& leader) {
  // The leader's renames go first, so it prevails where two sources disagree.
  std::vector<const MergeSource*> knowing{&leader};
  for (const MergeSource& source : sources) {
    if (&source != &leader && source.former_names() > 0) {
      knowing.push_back(&source);
    }
  }
  for (const MergeSource* from : knowing) {
    for (MergeSource& source : sources) {
      source.take_names_from(*from);
    }
  }
}

void save_agreed_names(const MergeSource& leader, Database& result) {
  // Another source's rename may have joined two of the leader's bots into one. That is refused,
  // since the two may have played each other. Only a config may join them.
  const Registry stored = result.registry();
  std::map<BotId, const BotRecord*> stored_as;
  for (const Entrant& entrant : leader.registry.entrants) {
    const BotRecord& bot = stored.bots[index(stored.entrants[index(entrant.id)].bot)];
    const BotRecord& first = *stored_as.try_emplace(entrant.bot, &bot).first->second;
    if (&first != &bot) {
      refuse("{} has been renamed to {}, but in {} that is another bot; rename them there too",
             bot.name != entrant.name ? bot.name : first.name, entrant.name,
             leader.database.path().string());
    }
  }
  Editor(result).save_registry(leader.registry);
}

void save_disqualifications(const std::deque<MergeSource>& sources, Database& result) {
  std::map<std::string, const MergeSource*> ruled_in;
  std::vector<BotClaim> claims;
  for (const MergeSource& source : sources) {
    for (const Entrant& entrant : source.registry.entrants) {
      if (!entrant.disqualified.empty() && !ruled_in.contains(entrant.name)) {
        ruled_in[entrant.name] = &source;
        claims.push_back({.name = entrant.name, .disqualified = entrant.disqualified});
      }
    }
  }
  Editor(result).save_registry(identify(result.registry(), claims));
  for (const MergeSource& source : sources) {
    for (const Entrant& entrant : source.registry.entrants) {
      if (const auto ruling = ruled_in.find(entrant.name);
          ruling != ruled_in.end() && entrant.listed && entrant.disqualified.empty()) {
        say("warning: {} is disqualified in {} but not in {}; it is so in the result, unless the "
            "config says otherwise",
            entrant.name, ruling->second->database.path().string(),
            source.database.path().string());
        ruled_in.erase(ruling);
      }
    }
  }
}

}  // namespace snakeladder
