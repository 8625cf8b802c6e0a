// The only file that uses TBB.
//
//   schedule -> play (a task a worker) -> store (to the writer's thread)
//       ^-----------------------------------'
//
// A fixed number of tickets goes round, which bounds the matches in play. A ticket for which the
// feed has nothing is parked, and goes on with the next one that brings results. When all are
// parked the graph has no task left, and ends.
#include "runner/tournament/graph.hpp"

#include <tbb/concurrent_queue.h>
#include <tbb/flow_graph.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <set>

#include "runner/base/console.hpp"
#include "runner/base/cores.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/bots/read_watch.hpp"
#include "runner/tournament/hand_over.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;
namespace flow = tbb::flow;

constexpr int most_tries = 8;

struct Batch {
  std::vector<ScheduledMatch> matches;
  std::vector<MatchRecord> records;
};

using Ticket = Batch*;

// Each worker's bots need three pipes and two handles each, and more while one is starting.
std::int64_t descriptors_for_worker(int players) {
  return KeptBots::descriptors_each * players + 12;
}

std::int64_t descriptors_for_workers() { return raise_descriptor_limit() - 64; }

int workers_that_fit(int workers, int players) {
  const auto fitting = static_cast<int>(std::clamp<std::int64_t>(
      descriptors_for_workers() / descriptors_for_worker(players), 1, workers));
  if (fitting < workers) {
    say("warning: the limit on open files (ulimit -n) allows -j {}, not {}", fitting, workers);
  }
  return fitting;
}

// Half of what the workers leave goes to idle bots, and half to the clock's files.
std::int64_t spare_descriptors(int workers, int players) {
  return (descriptors_for_workers() - workers * descriptors_for_worker(players)) / 2;
}

class MatchGraph {
 public:
  MatchGraph(MatchFeed& feed, const Sandbox& sandbox, const TournamentSettings& settings,
             int workers)
      : feed_(feed),
        sandbox_(sandbox),
        settings_(settings),
        workers_(workers),
        players_(most_players_in(settings.scenarios)),
        launchers_(workers),
        kept_(workers, players_, spare_descriptors(workers, players_) / workers) {}

  void run() {
    static char set_up = 0;
    flow::graph graph;
    // TBB runs its newest task first, so a task takes the oldest batch, and none waits for good.
    tbb::concurrent_queue<Ticket> ready;
    const auto play_oldest = [&](flow::continue_msg) {
      take_over(&set_up);
      Ticket batch = nullptr;
      ready.try_pop(batch);
      const Turn ticket(batch);
      guarded([&] { play_batch(*batch); });
      return batch;
    };
    flow::function_node<flow::continue_msg, Ticket> play(graph, flow::unlimited, play_oldest);
    flow::function_node<Ticket, Ticket> store(graph, flow::serial, [&](Ticket batch) {
      take_over(&set_up);
      const Turn ticket(batch);
      guarded([&] { feed_.take_results(std::exchange(batch->records, {})); });
      return batch;
    });
    std::vector<Ticket> parked;
    flow::function_node<Ticket> schedule(graph, flow::serial, [&](Ticket returned) {
      take_over(&set_up);
      const Turn node(&graph);
      const Turn ticket(returned);
      parked.push_back(returned);
      while (!parked.empty()) {
        fill(*parked.back());
        if (parked.back()->matches.empty()) {
          break;
        }
        ready.push(parked.back());
        parked.pop_back();
        play.try_put({});
      }
    });
    flow::make_edge(play, store);
    flow::make_edge(store, schedule);

    std::vector<Batch> batches(workers_ + std::max(2, workers_ / 8));
    hand_over(&set_up);
    for (Batch& batch : batches) {
      schedule.try_put(&batch);
    }
    graph.wait_for_all();
    take_over(&graph);
    run_on({});
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  // An exception would cancel the graph, and with it the storing of finished matches.
  template <typename Work>
  void guarded(Work work) {
    try {
      work();
    } catch (const Interrupted&) {
      // should_stop is true by now.
      return;
    } catch (const std::exception&) {
      const bool is_first_failure = !failed_.exchange(true);
      if (is_first_failure) {
        failure_ = std::current_exception();
      }
    }
  }

  bool stopping() const { return failed_ || feed_.should_stop(); }

  void fill(Batch& batch) {
    batch.matches.clear();
    if (!stopping()) {
      guarded([&] { batch.matches = feed_.next_batch(); });
    }
  }

  // A worker is a slot of the arena, which different threads may hold in turn.
  WorkerContext become_worker() {
    const int worker = tbb::this_task_arena::current_thread_index();
    const std::span<const int> share = core_share(worker, workers_);
    thread_local std::span<const int> bound;
    if (bound.data() != share.data() || bound.size() != share.size() || !launchers_[worker]) {
      bound = share;
      run_on(bound);
    }
    if (!launchers_[worker]) {
      launchers_[worker] = std::make_unique<Launcher>(sandbox_, Purpose::play);
    }
    const auto cores = static_cast<int>(usable_cores().size());
    return {*launchers_[worker], share.empty() ? cores : static_cast<int>(share.size()),
            (workers_ * players_ + default_workers() - 1) / default_workers(),
            &kept_.of_worker(worker)};
  }

  void play_batch(Batch& batch) {
    const Turn slot(&launchers_[tbb::this_task_arena::current_thread_index()]);
    const WorkerContext worker = become_worker();
    batch.records.reserve(batch.matches.size());
    for (const ScheduledMatch& match : batch.matches) {
      for (int tries = 1; !stopping(); ++tries) {
        const bool is_settled = try_to_play(match, worker, tries, batch);
        if (is_settled) {
          break;
        }
        std::this_thread::sleep_for(20ms * (1 << std::min(tries, most_tries - 1)));
      }
    }
  }

  // Returns whether the match has been played or withdrawn, and so needs no further try.
  bool try_to_play(const ScheduledMatch& match, const WorkerContext& worker, int tries,
                   Batch& batch) {
    try {
      const MatchSettings settings = settings_.for_match_in(*match.scenario);
      MatchResult result =
          play_match(match.seats, number(match.seed), settings, worker, {match.watch});
      warn_of_restarts(match, result);
      batch.records.push_back(
          record_of(match, std::move(result), settings_.rank_by, settings.keep_logs));
      return true;
    } catch (const std::system_error& fault) {
      if (feed_.withdraw(match)) {
        return true;
      }
      const auto* change = dynamic_cast<const ReadFilesChanged*>(&fault);
      if (change != nullptr && change->is_awaited()) {
        return false;
      }
      if (tries >= most_tries) {
        throw;
      }
      const bool is_first_fault = !warned_.exchange(true);
      if (is_first_fault) {
        say("warning: {}; such matches are played again", fault.what());
      }
      return false;
    }
  }

  void warn_of_restarts(const ScheduledMatch& match, const MatchResult& result) {
    for (Seat seat = 0; seat < result.reports.size(); ++seat) {
      if (result.reports[seat].unready || result.reports[seat].started_again) {
        const std::string& bot = match.seats[seat]->name;
        const std::lock_guard lock(mutex_);
        if (!warned_of_.contains(bot)) {
          warned_of_.insert(bot);
          say("warning: {} has keep_alive, but did not go on to its next match, and is started "
              "afresh when that happens; `snakeladder check` says more",
              bot);
        }
      }
    }
  }

  MatchFeed& feed_;
  const Sandbox& sandbox_;
  const TournamentSettings& settings_;
  int workers_;
  int players_;
  std::vector<std::unique_ptr<Launcher>> launchers_;
  KeptBots kept_;
  std::mutex mutex_;
  std::set<std::string> warned_of_;  // kept bots that had to be started afresh
  std::atomic<bool> failed_ = false;
  std::atomic<bool> warned_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void play_all(MatchFeed& feed, const Sandbox& sandbox, const TournamentSettings& settings,
              int workers) {
  const int players = most_players_in(settings.scenarios);
  workers = workers_that_fit(workers, players);
  std::int64_t spare = spare_descriptors(workers, players);
  if (constexpr std::int64_t low = 5 * LowDescriptors::sets;
      workers * players > 64 && spare > low) {
    sandbox.low_descriptors().reserve();
    spare -= low;
  }
  ProcFile::allow_open(spare);
  // Matches block on pipes, so there may be more workers than cores. TBB grants that only if it
  // is asked before any other use.
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, workers);
  tbb::task_arena arena(workers);
  MatchGraph graph(feed, sandbox, settings, workers);
  arena.execute([&] { graph.run(); });
}

}  // namespace snakeladder
