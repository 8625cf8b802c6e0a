#include "runner/sandbox/runtime_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runner/base/files.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;
using WallClock = std::chrono::system_clock;

// Python fills these folders whenever anyone runs it, which changes nothing for a bot.
constexpr const char* python_cache = "__pycache__";

WallClock::time_point wall_time(timespec time) {
  return WallClock::time_point(std::chrono::seconds(time.tv_sec) +
                               std::chrono::nanoseconds(time.tv_nsec));
}

// When a file last changed in a way that may matter to a bot.
WallClock::time_point time_of_change(const fs::path& path, const struct stat& status) {
  constexpr WallClock::time_point never;
  const WallClock::time_point changed = wall_time(status.st_ctim);
  // A time far in the future comes from a wrong clock.
  if (changed > WallClock::now() + 1min) {
    return never;
  }
  if (S_ISDIR(status.st_mode)) {
    struct stat cache {};
    const bool has_cache = stat((path / python_cache).c_str(), &cache) == 0;
    return has_cache && wall_time(cache.st_ctim) >= changed ? never : changed;
  }
  // Conda and uv link one file into many environments, and each new link counts as a change.
  return status.st_nlink == 1 ? changed : std::min(changed, wall_time(status.st_mtim));
}

// A file that is being overwritten reads as empty before its times show a change. A search for its
// data takes the lock that the truncation holds, so the status after that is whole.
void await_truncation(const fs::path& path, struct stat& status) {
  if (!S_ISREG(status.st_mode) || status.st_size > 0) {
    return;
  }
  if (const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)); file) {
    lseek(file.get(), 0, SEEK_DATA);
    fstat(file.get(), &status);
  }
}

RuntimeFiles::Change newest_change(std::vector<fs::path> waiting) {
  RuntimeFiles::Change newest;
  while (!waiting.empty()) {
    const fs::path path = std::move(waiting.back());
    waiting.pop_back();
    struct stat status {};
    // The nearest folder that is left shows when a path went.
    fs::path nearest = path;
    while (lstat(nearest.c_str(), &status) != 0 && nearest.has_relative_path()) {
      nearest = nearest.parent_path();
    }
    await_truncation(nearest, status);
    if (const auto time = time_of_change(nearest, status); time > newest.time) {
      newest = {path, time};
    }
    if (S_ISDIR(status.st_mode)) {
      for (fs::path& entry : entries_of(path)) {
        if (entry.filename() != python_cache) {
          waiting.push_back(std::move(entry));
        }
      }
    }
  }
  return newest;
}

}  // namespace

// Two threads may store out of order. The earlier time then stands, which is the safe side.
void RuntimeFiles::note_that_it_worked(Time process_started) const {
  if (process_started > last_worked_at()) {
    last_worked_at_ = process_started;
  }
}

std::optional<fs::path> RuntimeFiles::changed_since(Time since, std::size_t symptom) const {
  const auto asked_at = std::chrono::steady_clock::now();
  const std::lock_guard lock(mutex_);
  // A search that began before the question may have missed the change that led to it. A later one
  // has not, so all the threads that waited here share the next search.
  const bool is_answered = search_began_at_ > asked_at;
  // A bot that fails in the very same way in match after match must not keep the run searching a
  // large installation.
  const bool is_repeat = own_symptoms_.contains(symptom) && asked_at < search_is_stale_at_;
  if (!is_answered && !is_repeat) {
    const auto began_at = std::chrono::steady_clock::now();
    newest_change_ = newest_change(paths_);
    const auto ended_at = std::chrono::steady_clock::now();
    search_began_at_ = began_at;
    search_is_stale_at_ = ended_at + 4 * (ended_at - began_at);
  }
  if (newest_change_.time >= since) {
    return newest_change_.path;
  }
  constexpr std::size_t most_symptoms = 4096;
  if (own_symptoms_.size() == most_symptoms) {
    own_symptoms_.clear();
  }
  own_symptoms_.insert(symptom);
  return std::nullopt;
}

bool shared_libraries_changed_since(RuntimeFiles::Time since) {
  constexpr const char* index = "/etc/ld.so.cache";
  struct stat status {};
  return stat(index, &status) == 0 && time_of_change(index, status) >= since;
}

std::vector<fs::path> system_libraries_of(const fs::path& interpreter) {
  const auto language_of = [](const fs::path& path) {
    const std::string name = path.filename();
    return name.substr(0, name.find_first_of("0123456789.-_"));
  };
  const std::string language = language_of(interpreter);
  std::vector<fs::path> libraries;
  for (const char* folder : {"/usr/lib", "/usr/lib64", "/usr/lib/x86_64-linux-gnu",
                             "/usr/lib/aarch64-linux-gnu", "/usr/local/lib", "/usr/share"}) {
    for (const fs::path& entry : entries_of(folder)) {
      const std::string name = language_of(entry);
      if (name == language || name == "lib" + language || name == language + "js") {
        libraries.push_back(entry);
      }
    }
  }
  return libraries;
}

}  // namespace snakeladder
