#include "runner/match/idle_bots.hpp"

#include <csignal>

#include "runner/base/control_group.hpp"
#include "runner/base/cores.hpp"
#include "runner/base/progress.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr Duration idle_look_interval = 20ms;
// An idle bot may use this much processor time, since being paused costs each thread a little.
constexpr Duration idle_time_allowed = 10ms;

}  // namespace

// Parameters that are filled into the command cannot change while the process runs, so they are
// part of the key. The others come with each match.
std::string IdleBots::key_of(const Contestant& bot) {
  std::string key = bot.name + '@' + bot.version;
  for (const std::string& word : bot.program.arguments) {
    key.append(1, '\0').append(with_params_filled_in(word, bot.options.params));
  }
  return key;
}

void IdleBots::put(std::string key, std::unique_ptr<BotProcess> process) {
  if (unfit_.contains(key)) {
    return;
  }
  if (on_first_use_) {
    std::exchange(on_first_use_, nullptr)();
  }
  // A signal would only wake a bot that is blocked. If it stays idle, enforce_pause() sends one.
  const bool pauses = process->rest() != Census::Rest::blocked;
  if (pauses) {
    process->census.signal_all(SIGSTOP);
  }
  const Duration time = process->census.processor_time().total();
  // Ending a process is slow, so this list is destroyed only after the lock has been released.
  std::list<Idle> ending;
  const std::lock_guard lock(mutex_);
  idle_.push_front({std::move(key), std::move(process), time, pauses});
  Bounds used{0, 0};
  for (auto next = idle_.begin(); next != idle_.end();) {
    const auto idle = next++;
    const Bounds with_it{used.count + 1, used.bytes + idle->process->bytes_held()};
    if (idle->ended || with_it.count > bounds_.count || with_it.bytes > bounds_.bytes) {
      ending.splice(ending.end(), idle_, idle);
    } else {
      used = with_it;
    }
  }
}

std::unique_ptr<BotProcess> IdleBots::take(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto idle =
      std::ranges::find_if(idle_, [&](const Idle& one) { return !one.ended && one.key == key; });
  if (idle == idle_.end()) {
    return nullptr;
  }
  std::unique_ptr<BotProcess> process = std::move(idle->process);
  const bool paused = idle->paused;
  idle_.erase(idle);
  // Once it has been reaped, its ids may be another process's.
  if (process->child->ends_within(0ms)) {
    return nullptr;
  }
  if (paused) {
    process->census.signal_all(SIGCONT);
  }
  return process;
}

void IdleBots::enforce_pause() {
  const std::lock_guard lock(mutex_);
  for (Idle& idle : idle_) {
    Census& census = idle.process->census;
    ++idle.looks;
    // At its first look it may only just have been paused. From the third on, it needs a census
    // only if it has stirred.
    if (idle.ended || idle.looks == 1 ||
        (idle.looks > 2 && !census.runnable() && !census.has_run())) {
      continue;
    }
    try {
      census.take();
      census.signal_all(SIGSTOP);
      idle.paused = true;
      const bool worked_on =
          census.processor_time().total() - idle.time_when_paused > idle_time_allowed ||
          census.lost_time();
      idle.ended = worked_on || census.exiting() || idle.process->check_memory(Clock::now());
    } catch (const std::system_error&) {
      idle.ended = true;
    }
    if (idle.ended) {
      idle.process->child->ask_to_end();
    }
  }
}

KeptBots::KeptBots(int workers, int players, std::int64_t spare_descriptors) {
  const auto seats = static_cast<std::size_t>(players);
  const IdleBots::Bounds bounds{
      std::min(std::max(seats, std::min(most_idle / workers, most_for_a_worker)),
               static_cast<std::size_t>(std::max<std::int64_t>(spare_descriptors, 0) /
                                        descriptors_each)),
      usable_memory_bytes() / 4 / workers};
  const auto watch = [this](const std::stop_token& stop) {
    run_on({});
    while (rest(stop, idle_look_interval)) {
      std::ranges::for_each(workers_, &IdleBots::enforce_pause);
    }
  };
  while (std::ssize(workers_) < workers) {
    workers_.emplace_back(bounds, [this, watch] {
      std::call_once(watching_, [&] { watcher_ = std::jthread(watch); });
    });
  }
}

}  // namespace snakeladder
