#pragma once

#include <sys/types.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <vector>

#include "runner/base/clocks.hpp"
#include "runner/sandbox/proc_file.hpp"

namespace snakeladder {

// Whether /proc lists each thread's children. If not, a census searches all of /proc for them.
bool kernel_lists_children();

// Gives how long the calling thread has run or waited for a processor, if the kernel says.
std::optional<Duration> own_busy_time();

// The processor time of all of a bot's processes so far, living or not. Neither figure goes down.
struct ProcessorTime {
  // This is what the counts have seen. It is exact, but misses what a child used after its last
  // count.
  Duration seen{};
  // This is the time of the living processes, plus what parents have collected from their dead
  // children. The kernel rounds the second part down, by up to `rounding` in all.
  Duration collected{};
  Duration rounding{};

  Duration total() const { return std::max(seen, collected); }
  // The result is never more than was really used.
  Duration since(const ProcessorTime& earlier) const {
    return std::max(seen - earlier.seen, collected - earlier.collected - earlier.rounding);
  }
};

// Counts what all the processes under one keeper use, through /proc.
class Census {
 public:
  explicit Census(pid_t keeper) : keeper_(keeper) {}

  // Takes a count: it finds all of the bot's processes and threads, and reads their state and time.
  void take();
  // Only reads the clocks of the processes that it knows, which is far cheaper.
  void take_times();
  // Takes a whole count, unless the bot is one process that has never had a child and has hardly
  // run since the last count. Then it only reads that clock. The next count sees whatever this
  // misses.
  void take_unless_idle();

  // The rest describe the last count.

  const ProcessorTime& processor_time() const { return processor_time_; }
  // Whether a thread was running, or waiting for a processor or a disk.
  bool runnable() const { return runnable_; }
  // Whether the bot's first process was on its way out.
  bool exiting() const { return exiting_; }
  // Whether a process has gone since the count before without anyone collecting its time, as
  // happens when its parent ignores SIGCHLD.
  bool lost_time() const { return lost_time_; }
  int threads() const { return static_cast<int>(threads_.size()); }

  // How long the present threads have waited for a processor. The kernel adds a wait when it
  // ends, so this is exact only while none is runnable.
  struct Queueing {
    Duration time{};
    // This is the sum of the threads' ids, or 0 if the kernel gives no figures. Two readings can be
    // compared only if it is the same in both.
    std::int64_t thread_set = 0;
    Duration ran{};  // how long those threads have run
  };
  Queueing queueing() const;

  // Adds up the bot's own memory, with its pipes and sockets, but without files that the kernel can
  // drop. If the sum is above `limit`, it counts again, and takes what processes share only once.
  // With `with_nameless_files`, it adds open files that no folder shows. `look_as` is the bot's
  // user id if the runner is a root that may not trace it, and otherwise 0.
  std::int64_t memory_bytes(std::int64_t limit, bool with_nameless_files, uid_t look_as);
  // The kernel limits these for each process. Each is the most that any one process had at the last
  // call of memory_bytes().
  struct Footprint {
    std::int64_t descriptors = 0;
    std::int64_t address_space = 0;  // in bytes
    std::int64_t data = 0;           // the writable part of that, touched or not
    std::int64_t stack = 0;
    std::int64_t given_back = 0;  // how far its memory is below its peak
    std::int64_t queued_signals = 0;
  };
  const Footprint& footprint() const { return footprint_; }
  // Gives the most mappings that any one process has. Counting them is slow.
  std::int64_t count_mappings(uid_t look_as) const;

  // Gives a text that changes with the bot's memory, threads, children and, from Linux 6.2,
  // descriptors. It is far cheaper than a count and a measure of memory.
  std::string glance() const;

  // What the threads of the last count are doing at this moment.
  enum class Rest : std::uint8_t {
    busy,     // one runs, or none waits for input
    dozing,   // it waits for input, but a timer or another thread could wake it too
    blocked,  // each waits for standard input or for a child
  };
  Rest rest(uid_t look_as) const;

  // Tells whether any process has run since its clock was last read. It is far cheaper than a
  // count.
  bool has_run() const;

  void signal_all(int signal) const;

 private:
  struct Process {
    pid_t pid;
    pid_t live_thread;
    Duration time;
  };

  enum class File : std::uint8_t { stat, children, schedstat, statm, syscall };

  std::string read(pid_t pid, pid_t thread, File file) const;
  void append_children(pid_t pid, pid_t thread, std::vector<pid_t>& pids) const;
  bool slept_since_last_count() const;
  void count_keeper();
  bool account_for_missing(const std::vector<Process>& before);
  void add_up();
  void add_collected(Duration time, std::int64_t faults);
  std::int64_t recount_faults() const;
  void count_process(pid_t pid, std::vector<pid_t>& waiting);

  pid_t keeper_;
  // Most bots are one thread, so the files of the first are kept at hand.
  pid_t first_ = 0;
  mutable std::array<ProcFile, 5> firsts_files_;
  mutable ProcFile firsts_descriptors_;
  mutable ProcFile keepers_children_;
  // What the keeper has collected changes only when it runs.
  std::optional<Duration> keeper_time_;
  Duration keepers_collected_time_{};
  std::int64_t keepers_collected_faults_ = 0;
  mutable std::optional<Queueing> queueing_;
  std::vector<Process> processes_;
  std::vector<std::pair<pid_t, pid_t>> threads_;  // (process, thread)
  ProcessorTime processor_time_;
  Duration collected_time_{};  // of children that were waited for, in whole clock ticks
  Duration gone_time_{};       // the last readings of processes that have gone
  std::int64_t collected_faults_ = 0;
  std::int64_t faults_before_ = 0;  // collected_faults_ of the previous count
  Footprint footprint_;
  bool runnable_ = false;
  bool exiting_ = false;
  Duration time_at_walk_{};
  bool first_is_gone_ = false;
  bool lost_time_ = false;
};

}  // namespace snakeladder
