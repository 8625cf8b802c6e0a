#include "runner/cluster/merged_rulings.hpp"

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

void save_agreed_names(const MergeSource& leader, const Database& result) {
  std::set<std::string> done;
  for (const Entrant& stored : result.entrants()) {
    if (const std::string& now = leader.entrants[index(stored.id)].name;
        now != stored.name && done.insert(stored.name).second) {
      result.rename_bot(stored.name, now);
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
