#pragma once

#include "runner/remote/channel.hpp"
#include "runner/remote/launches.hpp"

namespace snakeladder {

// Throughout this folder, std::invalid_argument means that a machine is unfit, so that starting its
// worker again would not help. Any other exception means that it is lost for now.

// The launcher found no program to start as a worker.
struct NoWorkerThere : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// The runner's end of the way to one worker, from its launch to its end.
class Link {
 public:
  // The terms are sent once the worker has greeted.
  Link(const Outside& outside, const Launch& launch, Terms terms, const Bell& bell);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() { end(); }

  void send(Message message) { channel_.send(std::move(message)); }
  // Waits a moment, and gives the messages that have come. Throws if the worker has ended, fallen
  // silent, refused or said something that no worker says.
  std::vector<Message> receive();
  // Once the greeting is some seconds overdue, this gives the last line that the launcher has
  // written, such as srun's word that its job is queued.
  std::optional<std::string> why_waiting() const;

 private:
  // Ends the launcher, and waits for that. Gives its exit status.
  int end();
  void take_greeting();
  void read_errors();
  [[noreturn]] void explain_end();

  const Launch& launch_;
  Terms terms_;
  OutsideCommand command_;
  Channel channel_;
  bool has_greeted_ = false;
  std::optional<int> status_;
  std::string errors_;  // the end of what the launcher and the worker wrote to stderr
  std::string unfinished_line_;
  int warnings_ = 0;
};

// Makes the terms for a config's matches. `database` may be empty.
Terms terms_for(const Config& config, const fs::path& database, double yardstick);

}  // namespace snakeladder
