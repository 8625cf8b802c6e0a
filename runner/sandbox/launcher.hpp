#pragma once

#include <memory>
#include <stdexcept>

#include "runner/sandbox/census.hpp"
#include "runner/sandbox/runtime_files.hpp"
#include "runner/sandbox/sandbox.hpp"

namespace snakeladder {

// Something to run, and what it may reach besides the system's files and its scratch folder.
struct Program {
  fs::path executable;
  std::vector<std::string> arguments;  // from argument 0
  fs::path working_folder;
  std::vector<fs::path> tool_folders;  // go before the system's in its PATH
  Grants grants;
  // Installations that its own #! line or links lead to, and that nothing has opened for it.
  std::vector<fs::path> closed_installations{};
  std::shared_ptr<const RuntimeFiles> runtime{};  // null if it has none to watch
};

// These limits hold for all the processes of one program together. They bind only in a sandbox.
struct Allowance {
  std::int64_t memory_bytes = 0;  // scratch space included
  int threads = 0;
};

// The program cannot be run, by its own fault and not the host's.
struct Unrunnable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Ending {
  bool by_itself = false;
  int signal = 0;  // that ended it, or 0
  int exit_code = 0;
  Duration processor_time{};
  int processes_left = 0;  // that outlived its first process, and had to be ended
};

class Launcher;
struct ProcessSlot;

// A running program. Its pipes do not block. Nothing of it outlives this object.
class Child {
 public:
  Child(Launcher& launcher, std::unique_ptr<ProcessSlot> slot);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  Descriptor input;
  Descriptor output;
  Descriptor errors;

  pid_t keeper() const;
  std::int64_t scratch_bytes() const;
  std::int64_t scratch_files() const;
  bool scratch_disk_is_full() const;
  // The user id that /proc must be read under to show all of it, or 0 if the runner's own does.
  uid_t uid_to_look_as() const;
  // Adds up its memory and its scratch space, by a census that was just taken. The sum is exact
  // only up to `limit`.
  std::int64_t bytes_held(Census& census, std::int64_t limit) const;
  // Whether it ends by itself within this time.
  bool ends_within(std::chrono::milliseconds time) const;
  // Starts killing all of it, so that several can die at once.
  void ask_to_end();
  // Kills all of it and waits. May be called again. The pipes stay readable.
  Ending end();

 private:
  Launcher& launcher_;
  std::unique_ptr<ProcessSlot> slot_;
};

// Starts programs for one worker. It must outlive its children.
class Launcher {
 public:
  Launcher(const Sandbox& sandbox, Purpose purpose);
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher();

  // `variables` are NAME=VALUE. Throws Unrunnable, or std::system_error for the host's faults.
  std::unique_ptr<Child> start(const Program& program, const Allowance& allowance,
                               std::vector<std::string> variables);

  bool confines() const { return sandbox_.layers().confined(); }

 private:
  friend class Child;
  struct Spawning;

  const Sandbox& sandbox_;
  Purpose purpose_;
  std::unique_ptr<Spawning> spawning_;
  std::vector<std::unique_ptr<ProcessSlot>> free_slots_;
};

struct CommandOutput {
  int exit_code = 0;
  std::string output;
  std::string errors;
  std::int64_t peak_memory_bytes = 0;
  bool was_cut_short = false;  // It was killed, since it wrote too much.
};

struct ToolSetup {
  std::optional<std::vector<std::string>> environment{};  // By default it gets the runner's.
  fs::path input = "/dev/null";
  std::size_t most_output = SIZE_MAX;  // This counts the bytes of both streams.
};

// Runs one of the user's own tools from PATH, unconfined, to its end. Throws Unrunnable.
CommandOutput run_tool(const std::vector<std::string>& arguments, const ToolSetup& setup = {});

}  // namespace snakeladder
