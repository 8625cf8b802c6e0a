#pragma once

#include <deque>

#include "runner/remote/machine.hpp"

namespace snakeladder {

// The remote machines of one call, which it starts at once and ends when it goes.
class Fleet {
 public:
  // `first_bots` must outlive it.
  Fleet(const ChosenMachines& chosen, const Sandbox& sandbox, Terms terms, Call call,
        std::span<const Contestant> first_bots);
  Fleet(const Fleet&) = delete;
  Fleet& operator=(const Fleet&) = delete;
  ~Fleet() { end(); }

  // Starts the workers. Until end(), `report` hears of what they do, on their threads.
  void start(const Machine::Report& report);
  // Ends the workers, and waits for their launchers.
  void end();

  struct Opening {
    std::size_t machine;
    double load;  // the batches that it has, for each of its slots
  };
  // Finds the machine with the least load, among those whose short queue is not full.
  std::optional<Opening> best_opening() const;
  // A batch takes room from before it is lent until its results have been stored.
  void reserve_room(std::size_t machine) { ++lent_[machine]; }
  void free_room(std::size_t machine) { --lent_[machine]; }
  void lend(std::size_t machine, Batch& batch) { machines_[machine].lend(batch); }
  void stop_starting_matches();
  // Throws, with each machine's cause, unless some machine may yet play.
  void require_hope() const;

  // Any thread may call these two.
  std::vector<MachineState> states() const;
  void set_aside(const std::string& name, const std::string& cause);

 private:
  const ChosenMachines& chosen_;
  FleetSetup setup_;
  std::vector<int> lent_;     // batches, by machine
  mutable std::mutex mutex_;  // guards the start and the end of machines_
  std::deque<Machine> machines_;
  std::vector<MachineState> last_states_;
};

}  // namespace snakeladder
