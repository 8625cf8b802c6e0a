#pragma once

#include <condition_variable>
#include <thread>

#include "runner/remote/session.hpp"

namespace snakeladder {

// One remote machine, as the runner sees it. Its thread starts a worker, lends it batches, and
// starts another after a growing pause if that one is lost. Any thread may call the methods.
class Machine {
 public:
  // This is called on the machine's thread with each batch that comes back, played or not. It is
  // called with null when the machine's state changes.
  using Report = std::function<void(Batch*)>;

  Machine(FleetSetup& setup, const Launch& launch, Report report);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() { ask_to_end(); }

  // How many batches it can play at once. That is 0 unless it takes any.
  int slots() const { return slots_; }
  // The batch is sure to come back, until ask_to_end() is called.
  void lend(Batch& batch);
  void stop_starting_matches();
  void set_aside(const std::string& cause);
  void ask_to_end();

  MachineState state() const;
  // Whether it is set aside, or has been started again and again without playing a match.
  bool is_hopeless() const;

 private:
  void keep_a_worker(const std::stop_token& stop);
  void follow(Session& session, const std::stop_token& stop);
  void take_in(Session& session);
  void hand_back(std::vector<Batch*>& batches);
  void change_state(std::string_view state, const std::string& cause, int slots = 0);

  FleetSetup& setup_;
  const Launch& launch_;
  Report report_;
  Bell bell_;
  std::atomic<int> slots_ = 0;
  std::atomic<bool> is_stopping_ = false;

  mutable std::mutex mutex_;  // guards the rest, and changes of slots_
  std::vector<Batch*> inbox_;
  MachineState state_;
  int fruitless_starts_ = 0;
  std::jthread thread_;
};

}  // namespace snakeladder
