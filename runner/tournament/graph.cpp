// The only file that uses TBB.
//
//   schedule -> limiter -> play (a task a worker) -> store (to the writer's thread)
//                  ^------------------------------------'
#include "runner/tournament/graph.hpp"

#include <tbb/flow_graph.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "runner/process/cores.hpp"
#include "runner/process/interrupts.hpp"
#include "runner/text/console.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;
namespace flow = tbb::flow;

// Matches of built-in bots take microseconds, so they travel through the graph together, up to
// this many possible snake moves. A match with a process in it ends its batch.
constexpr std::int64_t moves_per_batch = 128'000;
constexpr std::size_t most_in_batch = 64;
constexpr int most_tries = 8;

struct Batch {
  std::vector<Fixture> fixtures;
  std::vector<MatchRecord> records;
};

// TBB copies its messages.
using Ticket = std::shared_ptr<Batch>;

// Each worker's bots need three pipes and two handles each, and more while one is starting.
int workers_that_fit(const Arrangements& arrangements) {
  const std::int64_t for_workers = raise_descriptor_limit() - 64;
  const std::int64_t each = 5 * arrangements.terms.players + 12;
  const auto fitting =
      static_cast<int>(std::clamp<std::int64_t>(for_workers / each, 1, arrangements.workers));
  if (fitting < arrangements.workers) {
    say("warning: the limit on open files (ulimit -n) allows -j {}, not {}", fitting,
        arrangements.workers);
  }
  return fitting;
}

class Tournament {
 public:
  Tournament(const Arrangements& arrangements, int workers, Writer& writer)
      : arrangements_(arrangements), workers_(workers), writer_(writer), launchers_(workers) {}

  void run() {
    using Store = flow::async_node<Ticket, flow::continue_msg>;
    flow::graph graph;
    flow::input_node<Ticket> schedule(graph, [&](tbb::flow_control& control) {
      auto batch = std::make_shared<Batch>();
      guarded([&] { fill(*batch); });
      if (batch->fixtures.empty()) {
        control.stop();
      }
      return batch;
    });
    flow::limiter_node<Ticket> limiter(graph, workers_ + std::max(2, workers_ / 8));
    flow::function_node<Ticket, Ticket> play(graph, flow::unlimited, [&](const Ticket& batch) {
      guarded([&] { play_batch(*batch); });
      return batch;
    });
    Store store(graph, flow::serial, [&](const Ticket& batch, Store::gateway_type& gateway) {
      guarded([&] { hand_over(*batch); });
      gateway.try_put({});
    });
    flow::make_edge(schedule, limiter);
    flow::make_edge(limiter, play);
    flow::make_edge(play, store);
    flow::make_edge(store, limiter.decrementer());
    schedule.activate();
    graph.wait_for_all();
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
      if (!failed_.exchange(true)) {
        failure_ = std::current_exception();
      }
    }
  }

  bool stopping() const { return failed_ || arrangements_.should_stop(); }

  void fill(Batch& batch) const {
    const Terms& terms = arrangements_.terms;
    const std::int64_t moves_each = std::int64_t{terms.players} * terms.match.rules.max_ticks;
    while (!stopping() && batch.fixtures.size() < most_in_batch &&
           std::ssize(batch.fixtures) * moves_each < moves_per_batch) {
      auto fixture = arrangements_.schedule();
      if (!fixture) {
        return;
      }
      const auto& seats = batch.fixtures.emplace_back(std::move(*fixture)).seats;
      if (std::ranges::any_of(seats, [](const Contestant* bot) { return !bot->builtin; })) {
        return;
      }
    }
  }

  // A worker is a slot of the arena, which different threads may hold in turn.
  Venue take_up_post() {
    const int worker = tbb::this_task_arena::current_thread_index();
    const std::span<const int> share = core_share(worker, workers_);
    thread_local std::span<const int> bound;
    if (bound.data() != share.data() || bound.size() != share.size() || !launchers_[worker]) {
      run_on(bound = share);
    }
    if (!launchers_[worker]) {
      launchers_[worker] = std::make_unique<Launcher>(arrangements_.sandbox, Purpose::play);
    }
    const auto cores = static_cast<int>(usable_cores().size());
    return {*launchers_[worker], share.empty() ? cores : static_cast<int>(share.size()),
            (workers_ * arrangements_.terms.players + cores - 1) / cores};
  }

  void play_batch(Batch& batch) {
    const Venue venue = take_up_post();
    batch.records.reserve(batch.fixtures.size());
    for (const Fixture& fixture : batch.fixtures) {
      for (int tries = 1; !stopping() && !try_to_play(fixture, venue, tries, batch); ++tries) {
        std::this_thread::sleep_for(20ms * (1 << tries));
      }
    }
  }

  bool try_to_play(const Fixture& fixture, const Venue& venue, int tries, Batch& batch) {
    const Terms& terms = arrangements_.terms;
    try {
      MatchResult result = play_match(fixture.seats, fixture.seed, terms.match, venue);
      batch.records.push_back(record_of(fixture, std::move(result), terms.rank_by));
      return true;
    } catch (const std::system_error& fault) {
      if (tries >= most_tries) {
        throw;
      }
      if (!warned_.exchange(true)) {
        say("warning: {}; such matches are played again", fault.what());
      }
      return false;
    }
  }

  void hand_over(Batch& batch) {
    for (const MatchRecord& record : batch.records) {
      arrangements_.observe(record);
    }
    writer_.submit(std::move(batch.records));
  }

  const Arrangements& arrangements_;
  int workers_;
  Writer& writer_;
  std::vector<std::unique_ptr<Launcher>> launchers_;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> warned_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void play_all(const Arrangements& arrangements, Writer& writer) {
  const int workers = workers_that_fit(arrangements);
  // Matches block on pipes, so there may be more workers than cores. TBB grants that only if it
  // is asked before any other use.
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, workers);
  tbb::task_arena arena(workers);
  Tournament tournament(arrangements, workers, writer);
  arena.execute([&] { tournament.run(); });
}

}  // namespace snakeladder
