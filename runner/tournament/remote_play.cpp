#include "runner/tournament/remote_play.hpp"

#include "runner/base/console.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/schedule/stages.hpp"

namespace snakeladder {

RemotePlay::RemotePlay(const ChosenMachines& chosen, const Sandbox& sandbox, Terms terms,
                       Call own_call, std::vector<Contestant> first_bots, fs::path database)
    : own_call_(std::move(own_call)),
      includes_local_(chosen.includes_local),
      first_bots_(std::move(first_bots)),
      database_(std::move(database)),
      fleet_(chosen, sandbox, std::move(terms), own_call_, first_bots_),
      may_play_here_(chosen.includes_local) {}

std::vector<MachineState> RemotePlay::states(bool is_over) const {
  std::vector<MachineState> states = fleet_.states();
  if (includes_local_) {
    MachineState here{own_call_.host, own_call_.host, own_call_.cores, own_call_.slowdown,
                      is_over ? MachineState::finished : MachineState::playing};
    if (!may_play_here_) {
      here.state = MachineState::set_aside;
      here.detail = cause_here_;
    }
    states.insert(states.begin(), std::move(here));
  }
  return states;
}

std::string RemotePlay::describe() const {
  const std::vector<MachineState> all = states(false);
  return fmt::format("{} of {} playing",
                     std::ranges::count(all, MachineState::playing, &MachineState::state),
                     counted(std::ssize(all), "machine"));
}

void RemotePlay::note_handed_out(const ScheduledMatch& match) {
  if (std::ranges::any_of(match.seats, [](const Contestant* bot) { return !bot->builtin; })) {
    in_play_.insert(match.id);
  }
}

void RemotePlay::note_results(std::span<const MatchRecord> records,
                              const std::function<std::string(EntrantId)>& name_of) {
  for (const MatchRecord& record : records) {
    if (in_play_.contains(record.id)) {
      in_play_.erase(record.id);
      watch_.add(source_of(record), record);
    }
  }
  for (const ForfeitOutlier& outlier :
       watch_.outliers(in_play_.empty() ? MatchId{id_limit} : *in_play_.begin())) {
    set_aside(sources_[outlier.source], outlier.describe(name_of));
  }
}

std::size_t RemotePlay::source_of(const MatchRecord& record) {
  const std::string& machine = (record.played_in ? *record.played_in : own_call_).machine_name();
  const std::size_t source = std::ranges::find(sources_, machine) - sources_.begin();
  if (source == sources_.size()) {
    sources_.push_back(machine);
  }
  return source;
}

void RemotePlay::set_aside(const std::string& machine, const std::string& evidence) {
  std::string cause = evidence + ". Its stored matches still count";
  // What a ladder or a search has played since depends on those matches, so they cannot go.
  if (own_call_.command != ladder_kind && own_call_.command != tune_kind) {
    cause += fmt::format("; `snakeladder discard {} --machine {}` takes them out",
                         shell_quoted(database_.string()), shell_quoted(machine));
  }
  if (machine != own_call_.machine_name()) {
    return fleet_.set_aside(machine, cause);
  }
  cause_here_ = cause;
  may_play_here_ = false;
  say("warning: this machine, {}, is set aside: {}", machine, cause);
}

}  // namespace snakeladder
