#include "runner/cluster/merged_rulings.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "runner/base/console.hpp"

namespace snakeladder {

void agree_on_names(std::deque<MergeSource>& sources, const MergeSource& leader) {
  // Where two disagree the leader is right, since the others have its names by then.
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

void save_agreed_names(const std::deque<MergeSource>& sources, const MergeSource& leader,
                       const Database& result) {
  const std::vector<Entrant> stored = result.entrants();
  std::set<std::string> given_up;
  for (const Entrant& entrant : stored) {
    given_up.insert(entrant.former_names.begin(), entrant.former_names.end());
    if (const std::string& now = leader.entrants[index(entrant.id)].name; now != entrant.name) {
      if (std::ranges::count(stored, now, &Entrant::name) != 0) {
        refuse("{} has been renamed to {}, but in {} that is another bot; rename them there too",
               entrant.name, now, leader.database.path().string());
      }
      result.rename_bot(entrant.name, now);
    }
  }
  for (const MergeSource& source : sources) {
    for (const Entrant& entrant : source.entrants) {
      for (const std::string& former : entrant.former_names) {
        if (given_up.insert(former).second) {
          result.add_former_name(former, entrant.name);
        }
      }
    }
  }
}

void save_disqualifications(const std::deque<MergeSource>& sources, const Database& result) {
  std::map<std::string, const MergeSource*> ruled_in;
  for (const MergeSource& source : sources) {
    for (const Entrant& entrant : source.entrants) {
      if (!entrant.disqualified.empty() && ruled_in.emplace(entrant.name, &source).second) {
        result.disqualify(entrant.name, entrant.disqualified);
      }
    }
  }
  for (const MergeSource& source : sources) {
    for (const Entrant& entrant : source.entrants) {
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
