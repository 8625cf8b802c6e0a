// The main thread only reads and pulses, so that nothing can keep it from noticing the runner's
// end. A few threads prepare bots, and each slot has a thread that plays.
#include "runner/remote/worker.hpp"

#include <unistd.h>

#include <future>

#include "runner/base/console.hpp"
#include "runner/base/cores.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/release.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/bot_builder.hpp"
#include "runner/match/speed.hpp"
#include "runner/play/slots.hpp"
#include "runner/remote/audition.hpp"
#include "runner/remote/cache.hpp"
#include "runner/remote/channel.hpp"
#include "runner/remote/mailbox.hpp"
#include "runner/sandbox/this_machine.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

// If the network is cut, only the runner's silence tells that it has gone.
constexpr std::chrono::seconds runners_longest_silence = 40s;

// Waits a moment, and says whether the runner is still there.
bool hear_from_runner(Channel& channel) {
  abandon_if_interrupted();
  if (channel.silence() > runners_longest_silence) {
    throw std::runtime_error(
        fmt::format("the runner has been silent for {} s", runners_longest_silence.count()));
  }
  channel.wait();
  return !channel.has_ended();
}

void require_room(const Rules& rules, int players) {
  if (const std::string why = why_board_is_too_small(rules, players); !why.empty()) {
    throw MalformedMessage(why);
  }
}

// An interrupt is what makes the matches and builds that are under way give up.
void abandon_all_work() {
  if (!interrupt_arrived()) {
    raise(SIGTERM);
  }
}

class Worker {
 public:
  Worker(Channel& channel, const Terms& terms, Cache& cache, int slots)
      : channel_(channel),
        cache_(cache),
        settings_{.match = terms.match, .rank_by = terms.rank_by, .scenarios = terms.scenarios},
        slots_(cache.sandbox(), settings_, slots,
               {[this] { return is_stopping_ || interrupt_arrived(); },
                [](const ScheduledMatch& /*match*/) { return false; }}) {
    for (int thread = 0; thread < std::min(slots_.count(), most_builds_at_once); ++thread) {
      start_thread(offers_, &Worker::prepare);
    }
    for (int thread = 0; thread < slots_.count(); ++thread) {
      start_thread(leases_, &Worker::play);
    }
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { abandon_all_work(); }

  int slots() const { return slots_.count(); }

  void serve() {
    while (hear_from_runner(channel_)) {
      for (std::optional<Message> message = channel_.take(); message; message = channel_.take()) {
        std::visit([this](auto& content) { take(content); }, *message);
      }
      const std::lock_guard lock(mutex_);
      if (failure_) {
        std::rethrow_exception(failure_);
      }
    }
  }

 private:
  // An offer, from its arrival until it has been built.
  struct Offered {
    Offer offer;
    Mailbox<Files> files;
    std::promise<Contestant> promise;
    std::shared_future<Contestant> bot = promise.get_future();
  };

  // A bot that orders may name. Its contestant is made by the first match that needs it.
  struct Entered {
    Entry entry;
    const Offered* build = nullptr;
    std::once_flag made;
    Contestant bot;
  };

  template <typename Item>
  void start_thread(Mailbox<Item>& mailbox, void (Worker::*work)(Item&, const std::stop_token&)) {
    threads_.emplace_back([this, &mailbox, work](const std::stop_token& stop) {
      try {
        for (std::optional<Item> item = mailbox.take(stop); item; item = mailbox.take(stop)) {
          (this->*work)(*item, stop);
        }
      } catch (const std::exception&) {
        const std::lock_guard lock(mutex_);
        failure_ = failure_ ? failure_ : std::current_exception();
      }
    });
  }

  template <typename Unexpected>
  void take(Unexpected& /*message*/) {
    throw MalformedMessage("a message is not one that a runner sends");
  }

  void take(Stop& /*stop*/) { is_stopping_ = true; }

  void take(Lease& lease) { leases_.put(std::move(lease)); }

  void take(Files& files) {
    Offered& build = build_of(files.offer);
    build.files.put(std::move(files));
  }

  void take(Offer& offer) {
    if (builds_.contains(offer.number)) {
      throw MalformedMessage("an offer is made twice");
    }
    Offered& build = builds_[offer.number];
    build.offer = std::move(offer);
    offers_.put(&build);
  }

  void take(Entry& entry) {
    const std::lock_guard lock(mutex_);
    if (entered_.contains(entry.entrant)) {
      throw MalformedMessage("a bot is entered twice");
    }
    Entered& entered = entered_[entry.entrant];
    entered.build = entry.builtin ? nullptr : &build_of(entry.offer);
    entered.entry = std::move(entry);
  }

  Offered& build_of(int offer) {
    if (!builds_.contains(offer)) {
      throw MalformedMessage("a message names an offer that was not made");
    }
    return builds_.at(offer);
  }

  void prepare(Offered*& build, const std::stop_token& stop) {
    const auto fetch = [&](const Want& want) {
      channel_.send(want);
      std::optional<Files> files = build->files.take(stop);
      if (!files) {
        throw Interrupted();
      }
      return std::move(*files);
    };
    try {
      const Contestant bot = cache_.prepare(build->offer, fetch);
      channel_.send(Ready{build->offer.number, failure_in_all_auditions(bot)});
      build->promise.set_value(bot);
    } catch (const BrokenBot& error) {
      refuse("{} cannot play there: {}", build->offer.name, error.what());
    }
  }

  std::string failure_in_all_auditions(const Contestant& bot) const {
    std::string failure;
    for (int audition = 0; audition < auditions_for_a_verdict; ++audition) {
      failure = failure_in_audition(bot, settings_.scenarios.front(), settings_.match.limits,
                                    cache_.sandbox());
      if (failure.empty()) {
        break;
      }
    }
    return failure;
  }

  // Waits until the bot has been built. Gives null if the runner calls a stop meanwhile.
  const Contestant* contestant_of(EntrantId entrant) {
    std::unique_lock lock(mutex_);
    if (!entered_.contains(entrant)) {
      throw MalformedMessage("a match names a bot that was not entered");
    }
    Entered& entered = entered_.at(entrant);
    lock.unlock();
    while (entered.build != nullptr &&
           entered.build->bot.wait_for(100ms) != std::future_status::ready) {
      abandon_if_interrupted();
      if (is_stopping_) {
        return nullptr;
      }
    }
    std::call_once(entered.made, [&] {
      const Entry& entry = entered.entry;
      Contestant& bot = entered.bot;
      bot = entered.build != nullptr ? entered.build->bot.get() : Contestant();
      bot.name = entry.name;
      bot.seed_name = entry.seed_name;
      bot.version = entry.version;
      bot.builtin = entry.builtin;
      bot.algorithm = entry.algorithm;
      bot.options = entry.options;
      bot.change_params(entry.options.params);
    });
    return &entered.bot;
  }

  void play(Lease& lease, const std::stop_token& /*stop*/) {
    std::deque<Scenario> scenarios;
    Batch batch;
    for (const MatchOrder& order : lease.matches) {
      const auto players = static_cast<int>(order.seats.size());
      require_room(order.rules, players);
      const Scenario& scenario = scenarios.emplace_back(Scenario{{}, "", players, order.rules});
      ScheduledMatch& match = batch.matches.emplace_back();
      match.scenario = &scenario;
      match.seed = order.seed;
      for (const SeatOrder& seat : order.seats) {
        match.seats.push_back(contestant_of(seat.entrant));
        if (match.seats.back() == nullptr) {
          return channel_.send(LeaseResults{lease.number});
        }
        match.try_params(match.seats.size() - 1, seat.trial_params);
      }
    }
    slots_.play(batch);
    // Whatever is ending this worker may have ended a bot first, which must not count against it.
    abandon_if_interrupted();
    channel_.send(LeaseResults{lease.number, std::move(batch.records)});
  }

  Channel& channel_;
  Cache& cache_;
  TournamentSettings settings_;
  std::atomic<bool> is_stopping_ = false;
  Slots slots_;
  std::map<int, Offered> builds_;  // only the main thread looks one up
  Mailbox<Offered*> offers_;
  Mailbox<Lease> leases_;
  std::mutex mutex_;  // guards the next two
  std::map<EntrantId, Entered> entered_;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

std::optional<Terms> await_terms(Channel& channel) {
  while (hear_from_runner(channel)) {
    if (std::optional<Message> message = channel.take()) {
      if (!std::holds_alternative<Terms>(*message)) {
        throw MalformedMessage("the first message is not a runner's");
      }
      return std::get<Terms>(std::move(*message));
    }
  }
  if (!channel.unread().empty()) {
    throw MalformedMessage("the input ends in the middle of a message");
  }
  return std::nullopt;
}

// A missing sandbox and a cache that cannot be made are lasting faults of the machine.
template <typename Step>
auto refusing_on_failure(Step step) {
  try {
    return step();
  } catch (const std::runtime_error& fault) {
    refuse("{}", fault.what());
  }
}

// Gives this machine's part of a Hello, and stretches the time limits for it.
Hello fit_terms_to_machine(Terms& terms, int slots) {
  for (const Scenario& scenario : terms.scenarios) {
    require_room(scenario.rules, scenario.players);
  }
  Hello hello{.host = host_name(),
              .cores = std::min(slots, default_workers()),
              .speed = measure_speed(slots)};
  hello.slowdown = slowdown_of(hello.speed, terms.yardstick);
  if (const std::string why = why_too_slow(hello.slowdown); !why.empty()) {
    refuse("{}", why);
  }
  terms.match.limits.slowdown = hello.slowdown;
  return hello;
}

}  // namespace

void work_for_runner(int slots, const std::optional<fs::path>& cache_folder) {
  if (isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) {
    refuse(
        "a worker is started by `snakeladder run --on NAME`, and cannot talk through a terminal");
  }
  hide_progress();
  catch_interrupts();
  write_all(STDOUT_FILENO, fmt::format("{}{}\n", greeting_start, release()), "to the runner");
  const Bell bell;
  Channel channel(STDIN_FILENO, STDOUT_FILENO, bell);
  // These outlive the try block, so that a refusal is sent before their work is wound up.
  std::optional<Cache> cache;
  std::optional<Worker> worker;
  try {
    std::optional<Terms> terms = await_terms(channel);
    if (!terms) {
      return;
    }
    // A bot that is a process may join a ladder at any time, so the sandbox is always needed.
    const Limits& limits = terms->match.limits;
    const Layers layers = refusing_on_failure([&] { return enter_sandbox(limits, true); });
    Hello hello = fit_terms_to_machine(*terms, slots);
    refusing_on_failure([&] {
      cache.emplace(cache_folder ? *cache_folder : Cache::default_folder(), *terms, layers);
    });
    hello.slots = worker.emplace(channel, *terms, *cache, slots).slots();
    hello.sandbox = limits.sandbox ? layers.summary() : std::string(sandbox_off);
    channel.send(std::move(hello));
    worker->serve();
  } catch (const std::invalid_argument& error) {
    channel.send(Refusal{error.what()});
    for (int waits = 0; waits < 5 && channel.has_unsent(); ++waits) {
      channel.wait();
    }
    throw;
  }
}

}  // namespace snakeladder
