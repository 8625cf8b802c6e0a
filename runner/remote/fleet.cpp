#include "runner/remote/fleet.hpp"

namespace snakeladder {
namespace {

// The queue keeps a worker busy while a result travels one way and the next match the other. A
// longer one would leave other machines idle at the end of a round.
int batches_for(int slots) { return slots + std::max(2, slots / 4); }

}  // namespace

Fleet::Fleet(const ChosenMachines& chosen, const Sandbox& sandbox, Terms terms, Call call,
             std::span<const Contestant> first_bots)
    : chosen_(chosen),
      setup_{chosen.outside, sandbox, std::move(terms), std::move(call), first_bots},
      lent_(chosen.launches.size()) {}

void Fleet::start(const Machine::Report& report) {
  const std::lock_guard lock(mutex_);
  for (const Launch& launch : chosen_.launches) {
    machines_.emplace_back(setup_, launch, report);
  }
}

void Fleet::end() {
  std::deque<Machine> ending;
  const std::lock_guard lock(mutex_);
  for (Machine& machine : machines_) {
    MachineState& last = last_states_.emplace_back(machine.state());
    if (last.is_at_work()) {
      last.state = MachineState::finished;
    }
    machine.ask_to_end();
  }
  ending.swap(machines_);
}

std::optional<Fleet::Opening> Fleet::best_opening() const {
  const std::lock_guard lock(mutex_);
  std::optional<Opening> best;
  for (std::size_t machine = 0; machine < machines_.size(); ++machine) {
    const int slots = machines_[machine].slots();
    const int lent = lent_[machine];
    if (slots > 0 && lent < batches_for(slots) && (!best || lent < best->load * slots)) {
      best = {machine, double(lent) / slots};
    }
  }
  return best;
}

void Fleet::stop_starting_matches() {
  std::ranges::for_each(machines_, &Machine::stop_starting_matches);
}

void Fleet::require_hope() const {
  if (!std::ranges::all_of(machines_, &Machine::is_hopeless)) {
    return;
  }
  constexpr std::size_t most_named = 10;
  std::string causes;
  for (std::size_t at = 0; at < std::min(machines_.size(), most_named); ++at) {
    const MachineState state = machines_[at].state();
    causes += fmt::format("\n  {}: {}", state.name, state.detail);
  }
  throw std::runtime_error("no machine can play; the same command goes on once one is mended" +
                           causes);
}

std::vector<MachineState> Fleet::states() const {
  const std::lock_guard lock(mutex_);
  std::vector<MachineState> states = last_states_;
  for (const Machine& machine : machines_) {
    states.push_back(machine.state());
  }
  return states;
}

void Fleet::set_aside(const std::string& name, const std::string& cause) {
  const std::lock_guard lock(mutex_);
  for (Machine& machine : machines_) {
    if (machine.state().name == name) {
      machine.set_aside(cause);
    }
  }
}

}  // namespace snakeladder
