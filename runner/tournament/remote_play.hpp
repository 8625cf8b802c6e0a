#pragma once

#include "runner/analysis/forfeit_watch.hpp"
#include "runner/remote/fleet.hpp"

namespace snakeladder {

// The part of a Driver that only a call with other machines has: their fleet, and the watch that
// sets aside a machine whose forfeits are unlike the others'.
class RemotePlay {
 public:
  // `own_call` describes this machine.
  RemotePlay(const ChosenMachines& chosen, const Sandbox& sandbox, Terms terms, Call own_call,
             std::vector<Contestant> first_bots, fs::path database);

  Fleet& fleet() { return fleet_; }

  // Any thread may call these three.
  bool may_play_here() const { return may_play_here_; }
  std::vector<MachineState> states(bool is_over) const;
  // Gives a text such as "3 of 20 machines playing".
  std::string describe() const;

  // One thread at a time calls the rest.
  void note_handed_out(const ScheduledMatch& match);
  void note_withdrawn(MatchId match) { in_play_.erase(match); }
  void note_results(std::span<const MatchRecord> records,
                    const std::function<std::string(EntrantId)>& name_of);

 private:
  std::size_t source_of(const MatchRecord& record);
  void set_aside(const std::string& machine, const std::string& evidence);

  Call own_call_;
  bool includes_local_;
  std::vector<Contestant> first_bots_;
  fs::path database_;
  Fleet fleet_;
  std::atomic<bool> may_play_here_;
  std::string cause_here_;  // it is written once, before may_play_here_ turns false

  ForfeitWatch watch_;
  std::vector<std::string> sources_;  // machines' names
  std::set<MatchId> in_play_;         // only those in which a bot can forfeit
};

}  // namespace snakeladder
