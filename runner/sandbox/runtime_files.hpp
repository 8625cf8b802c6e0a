#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <set>
#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// The host's files that a bot's language runs on: its interpreter, the links that lead there, and
// that interpreter's libraries. Noting them costs nothing, since a change shows in their times.
class RuntimeFiles {
 public:
  using Time = std::chrono::system_clock::time_point;
  struct Change {
    fs::path path;
    Time time;
  };

  // Each path is a file, a link, or a folder with all that is in it.
  explicit RuntimeFiles(std::vector<fs::path> paths) : paths_(std::move(paths)) {}

  // Any thread may call the rest.

  Time noted_at() const { return noted_at_; }
  // The latest start of a process that went on to play a whole match. At first, noted_at().
  Time last_worked_at() const { return last_worked_at_; }
  void note_that_it_worked(Time process_started) const;

  // Gives a file that has changed or gone since that time, if there is one. `symptom` is a hash of
  // how the bot has failed, which is why this is asked.
  std::optional<fs::path> changed_since(Time since, std::size_t symptom) const;

 private:
  std::vector<fs::path> paths_;
  Time noted_at_ = std::chrono::system_clock::now();
  mutable std::atomic<Time> last_worked_at_ = noted_at_;
  mutable std::mutex mutex_;
  // These three describe the last search.
  mutable std::chrono::steady_clock::time_point search_began_at_;
  mutable std::chrono::steady_clock::time_point search_is_stale_at_;
  mutable Change newest_change_;
  // The bot has shown these while its runtime was as it should be.
  mutable std::set<std::size_t> own_symptoms_;
};

bool shared_libraries_changed_since(RuntimeFiles::Time since);

// Where the system keeps the libraries of one of its interpreters. They are named after it, as
// /usr/lib/python3.11 and /usr/share/perl5 are.
std::vector<fs::path> system_libraries_of(const fs::path& interpreter);

}  // namespace snakeladder
