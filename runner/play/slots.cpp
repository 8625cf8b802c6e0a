#include "runner/play/slots.hpp"

#include "runner/base/console.hpp"
#include "runner/base/cores.hpp"
#include "runner/bots/read_watch.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr int most_tries = 8;

// Each bot needs three pipes and two handles, and more while it is starting.
std::int64_t descriptors_for_slot(int players) { return KeptBots::descriptors_each * players + 12; }

std::int64_t descriptors_for_all_slots() { return raise_descriptor_limit() - 64; }

int slots_that_fit(int wanted, int players) {
  const auto fitting = static_cast<int>(std::clamp<std::int64_t>(
      descriptors_for_all_slots() / descriptors_for_slot(players), 1, wanted));
  if (fitting < wanted) {
    say("warning: the limit on open files (ulimit -n) allows -j {}, not {}", fitting, wanted);
  }
  return fitting;
}

// Half of what the slots leave goes to idle bots, and half to the clock's files.
std::int64_t spare_descriptors(int slots, int players) {
  return (descriptors_for_all_slots() - slots * descriptors_for_slot(players)) / 2;
}

}  // namespace

Slots::Slots(const Sandbox& sandbox, const TournamentSettings& settings, int wanted,
             Oversight oversight)
    : sandbox_(sandbox),
      settings_(settings),
      oversight_(std::move(oversight)),
      players_(most_players_in(settings.scenarios)),
      slots_(slots_that_fit(wanted, players_)),
      kept_(count(), players_, spare_descriptors(count(), players_) / count()) {
  std::int64_t spare = spare_descriptors(count(), players_);
  if (constexpr std::int64_t low = 5 * LowDescriptors::sets;
      count() * players_ > 64 && spare > low) {
    sandbox.low_descriptors().reserve();
    spare -= low;
  }
  ProcFile::allow_open(spare);
}

void Slots::play(Batch& batch) {
  const int slot = take_free_slot();
  const auto give_back = [](Slot* taken) { taken->is_taken = false; };
  const std::unique_ptr<Slot, decltype(give_back)> tenancy(&slots_[slot]);
  const WorkerContext worker = move_into(slot);
  batch.records.reserve(batch.matches.size());
  for (const ScheduledMatch& match : batch.matches) {
    for (int tries = 1; !oversight_.should_stop(); ++tries) {
      const bool is_settled = try_to_play(match, worker, tries, batch);
      if (is_settled) {
        break;
      }
      std::this_thread::sleep_for(20ms * (1 << std::min(tries, most_tries - 1)));
    }
  }
}

// A thread prefers the slot that it had last, since it is already bound to that slot's cores.
int Slots::take_free_slot() {
  thread_local int last = 0;
  for (int slot = last % count();; slot = (slot + 1) % count()) {
    const bool was_taken = slots_[slot].is_taken.exchange(true);
    if (!was_taken) {
      last = slot;
      return slot;
    }
  }
}

WorkerContext Slots::move_into(int slot) {
  std::unique_ptr<Launcher>& launcher = slots_[slot].launcher;
  const std::span<const int> share = core_share(slot, count());
  thread_local std::span<const int> bound;
  if (bound.data() != share.data() || bound.size() != share.size() || !launcher) {
    bound = share;
    run_on(bound);
  }
  if (!launcher) {
    launcher = std::make_unique<Launcher>(sandbox_, Purpose::play);
  }
  const auto cores = static_cast<int>(share.empty() ? usable_cores().size() : share.size());
  const int bots_for_each_core = (count() * players_ + default_workers() - 1) / default_workers();
  return {*launcher, cores, bots_for_each_core, &kept_.of_worker(slot)};
}

// Returns whether the match has been played or withdrawn, and so needs no further try.
bool Slots::try_to_play(const ScheduledMatch& match, const WorkerContext& worker, int tries,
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
    if (oversight_.withdraw(match)) {
      return true;
    }
    const auto* change = dynamic_cast<const ReadFilesChanged*>(&fault);
    if (change != nullptr && change->is_awaited()) {
      return false;
    }
    if (tries >= most_tries) {
      throw;
    }
    const bool is_first_fault = !has_warned_of_host_.exchange(true);
    if (is_first_fault) {
      say("warning: {}; such matches are played again", fault.what());
    }
    return false;
  }
}

void Slots::warn_of_restarts(const ScheduledMatch& match, const MatchResult& result) {
  for (Seat seat = 0; seat < result.reports.size(); ++seat) {
    if (result.reports[seat].unready || result.reports[seat].started_again) {
      const std::string& bot = match.seats[seat]->name;
      const std::lock_guard lock(mutex_);
      if (!restarted_bots_.contains(bot)) {
        restarted_bots_.insert(bot);
        say("warning: {} has keep_alive, but did not go on to its next match, and is started "
            "afresh when that happens; `snakeladder check` says more",
            bot);
      }
    }
  }
}

}  // namespace snakeladder
