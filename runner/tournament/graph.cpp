// The only file that uses TBB.
//
//             ,-> play here (a task for each slot) ---.
//   schedule -                                         -> store (to the writer's thread)
//       ^     `-> play elsewhere (the fleet's threads) '    |
//       `---------------------------------------------------'
//
// `schedule` hands out batches for as long as some machine has room, which bounds the matches in
// play. It runs again whenever a batch comes back, or a null one tells of other news.
#include "runner/tournament/graph.hpp"

#include <tbb/concurrent_queue.h>
#include <tbb/flow_graph.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "runner/base/cores.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/progress.hpp"
#include "runner/play/slots.hpp"
#include "runner/remote/fleet.hpp"
#include "runner/tournament/hand_over.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;
namespace flow = tbb::flow;

// Batches that come back from elsewhere need threads, even while each slot here is in a match.
constexpr int threads_for_fleet = 2;

// Its address stands for the graph's set-up. A task must take that over before it reads anything
// that it captured, even `this`.
char set_up = 0;

struct BatchForMachine {
  std::size_t machine = 0;
  Batch* batch = nullptr;
};

using Elsewhere = flow::async_node<BatchForMachine, Batch*>;

// If such a node is free and cannot throw, the thread that brings it a batch runs it. To wake one
// of TBB's threads would cost more than a short match, since they spin before they sleep again.
template <typename Output>
using Brief = flow::function_node<Batch*, Output, flow::queueing_lightweight>;

class MatchGraph {
 public:
  MatchGraph(MatchFeed& feed, const Sandbox& sandbox, const TournamentSettings& settings,
             int workers, Fleet* fleet)
      : feed_(feed), fleet_(fleet) {
    if (workers > 0) {
      slots_.emplace(sandbox, settings, workers,
                     Slots::Oversight{[this] { return stopping(); },
                                      [&](const auto& match) { return feed.withdraw(match); }});
    }
  }

  int threads() const { return slots_here() + (fleet_ != nullptr ? threads_for_fleet : 0); }

  void run() {
    flow::graph graph;
    // TBB runs its newest task first, so a task takes the oldest batch, and none waits for good.
    const auto play = [&](flow::continue_msg) {
      take_over(&set_up);
      return play_oldest();
    };
    flow::function_node<flow::continue_msg, Batch*> play_here(graph, std::max(slots_here(), 1),
                                                              play);
    Elsewhere play_elsewhere(
        graph, flow::unlimited,
        [&](BatchForMachine sent, Elsewhere::gateway_type& /*gateway*/) noexcept {
          fleet_->lend(sent.machine, *sent.batch);
        });
    Brief<Batch*> store(graph, flow::serial, [&](Batch* batch) noexcept {
      take_over(&set_up);
      if (batch != nullptr) {
        const Turn turn(batch);
        guarded([&] { store_results(*batch); });
      }
      return batch;
    });
    const auto send = [&](std::optional<std::size_t> machine, Batch* batch) {
      if (machine) {
        fleet_->reserve_room(*machine);
        play_elsewhere.try_put({*machine, batch});
      } else {
        ++batches_here_;
        ready_here_.push(batch);
        play_here.try_put({});
      }
    };
    Brief<flow::continue_msg> schedule(graph, flow::serial, [&](Batch* returned) noexcept {
      take_over(&set_up);
      const Turn turn(this);
      if (is_over_) {
        return;
      }
      take_back(returned);
      guarded([&] { hand_out(send); });
      is_over_ = in_play_.empty() && (waiting_.empty() || stopping());
      if (is_over_) {
        graph.release_wait();
      }
    });
    flow::make_edge(play_here, store);
    flow::make_edge(play_elsewhere, store);
    flow::make_edge(store, schedule);

    hand_over(&set_up);
    graph.reserve_wait();
    std::jthread watcher;
    if (fleet_ != nullptr) {
      guarded([&] { watcher = start_fleet(play_elsewhere.gateway()); });
    }
    schedule.try_put(nullptr);
    graph.wait_for_all();
    take_over(this);
    if (fleet_ != nullptr) {
      watcher = {};
      fleet_->end();
      // The machines may have sent news while they ended.
      graph.wait_for_all();
    }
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
  int slots_here() const { return slots_ ? slots_->count() : 0; }

  // Returns a thread that tells the machines and the graph when play is to stop, since no batch may
  // come back to do so.
  std::jthread start_fleet(Elsewhere::gateway_type& gateway) {
    fleet_->start([&gateway](Batch* batch) {
      hand_over(batch);
      gateway.try_put(batch);
    });
    return std::jthread([this, &gateway](const std::stop_token& stop) {
      while (rest(stop, 50ms)) {
        if (stopping()) {
          fleet_->stop_starting_matches();
          gateway.try_put(nullptr);
        }
      }
    });
  }

  Batch* play_oldest() {
    Batch* batch = nullptr;
    ready_here_.try_pop(batch);
    const Turn turn(batch);
    guarded([&] { slots_->play(*batch); });
    batch->matches.clear();
    return batch;
  }

  // The matches that a batch still holds were not played, since their machine was lost.
  void store_results(Batch& batch) {
    feed_.take_results(std::exchange(batch.records, {}));
    if (!stopping()) {
      std::erase_if(batch.matches, [&](const auto& match) { return feed_.withdraw(match); });
    }
  }

  void take_back(Batch* returned) {
    if (returned == nullptr) {
      return;
    }
    take_over(returned);
    std::unique_ptr<Batch> batch(returned);
    // Its room is freed only here, so a slow writer holds up play, and results cannot pile up.
    if (const std::optional<std::size_t> machine = in_play_.extract(returned).mapped()) {
      fleet_->free_room(*machine);
    } else {
      --batches_here_;
    }
    if (!batch->matches.empty()) {
      waiting_.push_back(std::move(batch));
    }
  }

  struct Opening {
    std::optional<std::size_t> machine;  // nothing for this one
  };

  // An idle slot anywhere comes before a place in a queue.
  std::optional<Opening> best_opening() const {
    const int slots = feed_.may_play_here() ? slots_here() : 0;
    const bool has_room_here = slots > 0 && batches_here_ < slots + std::max(2, slots / 8);
    const auto remote = fleet_ != nullptr ? fleet_->best_opening() : std::nullopt;
    if (remote && (!has_room_here || remote->load * slots < batches_here_)) {
      return Opening{remote->machine};
    }
    return has_room_here ? std::optional(Opening()) : std::nullopt;
  }

  template <typename Send>
  void hand_out(Send send) {
    while (!stopping()) {
      const std::optional<Opening> opening = best_opening();
      // With nothing in play and no machine ready, the feed is asked all the same. That tells
      // whether there is anything to wait for.
      if (waiting_.empty() && (opening || in_play_.empty())) {
        if (std::vector<ScheduledMatch> matches = feed_.next_batch(); !matches.empty()) {
          waiting_.push_back(std::make_unique<Batch>(Batch{std::move(matches)}));
        }
      }
      if (waiting_.empty()) {
        return;
      }
      if (!opening) {
        if (in_play_.empty()) {
          fleet_->require_hope();
        }
        return;
      }
      Batch* batch = waiting_.front().release();
      waiting_.pop_front();
      in_play_.emplace(batch, opening->machine);
      hand_over(batch);
      send(opening->machine, batch);
    }
  }

  MatchFeed& feed_;
  Fleet* fleet_;
  std::optional<Slots> slots_;
  tbb::concurrent_queue<Batch*> ready_here_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;

  // Only the node `schedule` uses these. A batch in play is owned by whichever node has it.
  std::deque<std::unique_ptr<Batch>> waiting_;
  std::map<Batch*, std::optional<std::size_t>> in_play_;  // each with its machine
  int batches_here_ = 0;
  bool is_over_ = false;
};

}  // namespace

void play_all(MatchFeed& feed, const Sandbox& sandbox, const TournamentSettings& settings,
              int workers, Fleet* fleet) {
  MatchGraph graph(feed, sandbox, settings, workers, fleet);
  // Matches block on pipes, so there may be more threads than cores. TBB grants that only if it
  // is asked before any other use.
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, graph.threads());
  tbb::task_arena arena(graph.threads());
  arena.execute([&] { graph.run(); });
}

}  // namespace snakeladder
