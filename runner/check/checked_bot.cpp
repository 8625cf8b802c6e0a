#include "runner/check/checked_bot.hpp"

#include <unistd.h>

#include <condition_variable>
#include <mutex>

#include "runner/base/parallel.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/bots/bot_builder.hpp"
#include "runner/bots/build.hpp"

namespace snakeladder {
namespace {

// Lets only as many builds run at once as the machine's memory can hold.
class BuildRoom {
 public:
  explicit BuildRoom(const Limits& limits) {
    const std::int64_t mebibytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20U;
    free_ = std::max<std::int64_t>(most_builds_at_once, mebibytes / limits.build_memory_mb);
  }

  // These two names let a std::lock_guard hold one place.
  void lock() {
    std::unique_lock guard(mutex_);
    freed_.wait(guard, [&] { return free_ > 0; });
    --free_;
  }
  void unlock() {
    const std::lock_guard guard(mutex_);
    ++free_;
    freed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  std::int64_t free_;
};

CheckedBot carry_out(const CheckTask& task, const Config& config, const Sandbox& sandbox,
                     BuildRoom& room) {
  if (task.spec != nullptr && !task.spec->disqualified.empty()) {
    return {task.bot, "disqualified", {{}, {task.spec->disqualified}}};
  }
  const auto prepare = [&] {
    const std::lock_guard place(room);
    return task.prepare();
  };
  CheckedBot checked{task.bot};
  try {
    checked.findings = check_bot(prepare(), config, sandbox);
    checked.status = checked.all_problems().empty() ? "ok" : "problems";
  } catch (const FailedBuild& error) {
    checked.findings = {{error.what()}, {}, {}, error.log};
    checked.status = "broken";
  } catch (const BrokenBot& error) {
    checked.findings.problems.emplace_back(error.what());
    checked.status =
        task.spec != nullptr && task.spec->is_sidelined() ? "not understood" : "broken";
  }
  return checked;
}

}  // namespace

std::vector<std::string> CheckedBot::all_problems() const {
  std::vector<std::string> all = findings.problems;
  all.insert(all.end(), findings.refused_paths.begin(), findings.refused_paths.end());
  return all;
}

std::string CheckedBot::text() const {
  const std::vector<std::string> problems = all_problems();
  const bool is_counted = status == "problems" || status == "broken";
  std::string text =
      fmt::format("{}: {}\n", bot, is_counted ? counted(std::ssize(problems), "problem") : status);
  for (const std::string& problem : problems) {
    text += fmt::format("  ! {}\n", problem);
  }
  for (const std::string& remark : findings.remarks) {
    text += fmt::format("  - {}\n", remark);
  }
  return printable_lines(text);
}

std::vector<CheckedBot> check_bots(std::span<const CheckTask> tasks, const Config& config,
                                   const Sandbox& sandbox, std::size_t jobs,
                                   const std::function<void(const CheckedBot&)>& on_result) {
  Progress progress(tasks.size() == 1 ? "checking " + tasks.front().bot : "checking the bots",
                    tasks.size() == 1 ? 0 : std::ssize(tasks));
  BuildRoom room(config.match.limits);
  std::mutex mutex;
  // A result has no status until it is in.
  std::vector<CheckedBot> results(tasks.size());
  std::size_t passed_on = 0;
  const auto check_one = [&](std::size_t at) {
    CheckedBot result = carry_out(tasks[at], config, sandbox, room);
    progress.advance();
    const std::lock_guard lock(mutex);
    results[at] = std::move(result);
    for (; on_result && passed_on < results.size() && !results[passed_on].status.empty();
         ++passed_on) {
      on_result(results[passed_on]);
    }
  };
  for_each_in_parallel(tasks.size(), check_one, jobs);
  return results;
}

}  // namespace snakeladder
