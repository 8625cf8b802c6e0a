#pragma once

#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <set>
#include <thread>

#include "runner/match/bot_process.hpp"

namespace snakeladder {

// One worker's kept bots, paused between their matches. It must not outlive the worker's Launcher.
class IdleBots {
 public:
  struct Bounds {
    std::size_t count = 1;
    std::int64_t bytes = std::numeric_limits<std::int64_t>::max();
  };
  // `on_first_use` is called when the first bot is put in.
  explicit IdleBots(Bounds bounds, std::function<void()> on_first_use = {})
      : bounds_(bounds), on_first_use_(std::move(on_first_use)) {}

  // Processes with one key can stand in for each other.
  static std::string key_of(const Contestant& bot);

  // Only the worker may call the following methods, except enforce_pause().

  // Takes in a process that is fit to keep. To stay within the bounds, it ends those that have been
  // idle longest.
  void put(std::string key, std::unique_ptr<BotProcess> process);
  // Wakes a process with this key and returns it, or returns null if there is none.
  std::unique_ptr<BotProcess> take(const std::string& key);
  // From now on, this bot's processes are ended when they are put in.
  void stop_keeping(const Contestant& bot) { unfit_.insert(key_of(bot)); }
  // Whether a process of this bot has been listened to after `ready`, and wrote nothing.
  bool is_known_to_be_silent(const Contestant& bot) const { return silent_.contains(bot.version); }
  void note_silence(const Contestant& bot) { silent_.insert(bot.version); }

  // Any thread may call it. Pauses those that stay idle. A timer can wake a paused bot, and a pause
  // can miss a new process, so this ends those that work on.
  void enforce_pause();

 private:
  struct Idle {
    std::string key;
    std::unique_ptr<BotProcess> process;
    Duration time_when_paused;
    bool paused = false;
    int looks = 0;
    bool ended = false;
  };

  Bounds bounds_;
  std::function<void()> on_first_use_;
  std::set<std::string> unfit_;   // keys
  std::set<std::string> silent_;  // versions
  std::mutex mutex_;
  std::list<Idle> idle_;  // the latest first
};

// The idle bots of all workers, and the thread that watches them.
class KeptBots {
 public:
  static constexpr std::size_t most_idle = 256;
  static constexpr std::size_t most_for_a_worker = 32;
  static constexpr int descriptors_each = 5;

  // Together they hold at most a quarter of the machine's memory. `spare_descriptors` is for each
  // worker.
  KeptBots(int workers, int players, std::int64_t spare_descriptors);

  IdleBots& of_worker(int worker) { return workers_[worker]; }

 private:
  std::deque<IdleBots> workers_;
  std::once_flag watching_;
  std::jthread watcher_;
};

}  // namespace snakeladder
