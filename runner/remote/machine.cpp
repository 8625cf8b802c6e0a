#include "runner/remote/machine.hpp"

#include "runner/base/console.hpp"
#include "runner/base/cores.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds first_pause = 1s;
constexpr std::chrono::seconds longest_pause = 60s;
constexpr int most_fruitless_starts = 5;

}  // namespace

Machine::Machine(FleetSetup& setup, const Launch& launch, Report report)
    : setup_(setup),
      launch_(launch),
      report_(std::move(report)),
      state_{.name = launch.name, .state = MachineState::starting},
      thread_([this](const std::stop_token& stop) { keep_a_worker(stop); }) {}

void Machine::lend(Batch& batch) {
  std::unique_lock lock(mutex_);
  if (slots_ == 0) {
    lock.unlock();
    return report_(&batch);
  }
  inbox_.push_back(&batch);
  bell_.ring();
}

void Machine::stop_starting_matches() {
  is_stopping_ = true;
  bell_.ring();
}

void Machine::set_aside(const std::string& cause) {
  change_state(MachineState::set_aside, cause);
  bell_.ring();
}

void Machine::ask_to_end() {
  thread_.request_stop();
  bell_.ring();
}

MachineState Machine::state() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

bool Machine::is_hopeless() const {
  const std::lock_guard lock(mutex_);
  return state_.state == MachineState::set_aside || fruitless_starts_ >= most_fruitless_starts;
}

// To be set aside is final. A machine that stays lost for one cause is reported only once.
void Machine::change_state(std::string_view state, const std::string& cause, int slots) {
  const std::lock_guard lock(mutex_);
  if (state_.state == MachineState::set_aside ||
      (state_.state == state && state_.detail == cause)) {
    return;
  }
  slots_ = slots;
  state_.state = state;
  state_.detail = cause;
  if (state == MachineState::playing) {
    say("{} plays {} at once{}", state_.name, counted(slots, "match", "matches"),
        state_.slowdown > 1 ? fmt::format(", with {:.2f} times the time", state_.slowdown) : "");
  } else if (state == MachineState::starting) {
    say("waiting for {}: {}", state_.name, cause);
  } else if (state == MachineState::set_aside) {
    say("warning: {} is set aside: {}", state_.name, cause);
  } else if (!is_stopping_) {
    say("warning: {} is lost, and will be started again: {}", state_.name, cause);
  }
}

void Machine::keep_a_worker(const std::stop_token& stop) {
  run_on({});
  for (std::chrono::seconds pause = first_pause;; pause = std::min(2 * pause, longest_pause)) {
    const std::int64_t matches_before = state().matches;
    std::optional<Session> session;
    try {
      follow(session.emplace(setup_, launch_, bell_), stop);
    } catch (const NoWorkerThere& absence) {
      // A machine that has played may be starting up, and not yet have mounted the program's disk.
      change_state(matches_before > 0 ? MachineState::lost : MachineState::set_aside,
                   absence.what());
    } catch (const std::invalid_argument& unfit) {
      change_state(MachineState::set_aside, unfit.what());
    } catch (const std::exception& loss) {
      change_state(MachineState::lost, loss.what());
    }

    std::vector<Batch*> unplayed;
    std::unique_lock lock(mutex_);
    slots_ = 0;
    unplayed.swap(inbox_);
    // A machine that has played and is now out of reach is waited for, however long that takes.
    const bool is_out_of_reach = state_.matches > 0 && !(session && session->call());
    if (state_.matches > matches_before) {
      fruitless_starts_ = 0;
      pause = first_pause;
    } else if (!is_out_of_reach) {
      ++fruitless_starts_;
    }
    const bool is_set_aside = state_.state == MachineState::set_aside;
    lock.unlock();

    if (session) {
      session->take_back(unplayed);
    }
    hand_back(unplayed);
    report_(nullptr);
    // To end a launcher can take seconds, so that comes after its matches have been handed back.
    session.reset();
    if (is_set_aside || !rest(stop, pause) || is_stopping_) {
      return;
    }
  }
}

void Machine::follow(Session& session, const std::stop_token& stop) {
  std::vector<Batch*> returned;
  bool has_begun = false;
  bool has_explained = false;
  while (!stop.stop_requested() && state().state != MachineState::set_aside) {
    abandon_if_interrupted();
    try {
      session.exchange(returned);
    } catch (const std::exception&) {
      hand_back(returned);
      throw;
    }
    hand_back(returned);
    if (const std::shared_ptr<const Call>& call = session.call(); call && !has_begun) {
      const std::lock_guard lock(mutex_);
      state_.host = call->host;
      state_.cores = call->cores;
      state_.slowdown = call->slowdown;
    }
    if (const std::optional<std::string> why = session.why_waiting(); why && !has_explained) {
      has_explained = true;
      change_state(MachineState::starting, *why);
    }
    if (session.slots() > 0 && !has_begun) {
      has_begun = true;
      change_state(MachineState::playing, "", session.slots());
      report_(nullptr);
    }
    if (is_stopping_) {
      session.stop_starting_matches();
    }
    take_in(session);
  }
}

// A batch stays in the inbox until the session has it, so that no exception loses it.
void Machine::take_in(Session& session) {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (inbox_.empty()) {
      return;
    }
    Batch* batch = inbox_.front();
    inbox_.erase(inbox_.begin());
    lock.unlock();
    session.lend(*batch);
  }
}

void Machine::hand_back(std::vector<Batch*>& batches) {
  for (Batch* batch : std::exchange(batches, {})) {
    {
      const std::lock_guard lock(mutex_);
      state_.matches += std::ssize(batch->records);
    }
    report_(batch);
  }
}

}  // namespace snakeladder
