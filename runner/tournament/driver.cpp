#include "runner/tournament/driver.hpp"

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/release.hpp"
#include "runner/base/strings.hpp"
#include "runner/match/speed.hpp"
#include "runner/sandbox/this_machine.hpp"
#include "runner/stored/counted.hpp"
#include "runner/tournament/remote_play.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

// Matches of instant bots take microseconds, so they travel through the graph together, up to
// this many possible snake moves. Any other match ends its batch.
constexpr std::int64_t moves_per_batch = 128'000;
constexpr std::int64_t most_in_batch = 64;

Call this_call(const Driver::Setup& setup) {
  const Limits& limits = setup.settings.match.limits;
  return {.started_ms = milliseconds_since_1970(),
          .command = setup.command,
          .release = release(),
          .host = host_name(),
          .sandbox = limits.sandbox ? setup.sandbox.layers().summary() : std::string(sandbox_off),
          .cores = std::min(setup.limits.workers, default_workers()),
          .speed = setup.limits.speed,
          .slowdown = limits.slowdown};
}

// Other machines are measured against this one. It is itself given more time only if the config has
// a reference_speed. A shard has measured it already.
Driver::Setup with_known_speed(Driver::Setup setup) {
  const ChosenMachines* machines = setup.limits.machines.get();
  if (machines == nullptr || setup.limits.speed > 0) {
    return setup;
  }
  setup.limits.speed = machines->includes_local ? adapt_to_this_machine(setup.settings.match.limits,
                                                                        setup.limits.workers, 0)
                                                : measure_speed(default_workers());
  return setup;
}

}  // namespace

void RunLimits::require_machines_in(const Config& config) const { launches_for(config, on); }

void RunLimits::choose_machines_of(const Config& config) { machines = choose_machines(config, on); }

Driver::Driver(const Setup& setup, Scheduler& scheduler, std::span<const Contestant> contestants)
    : setup_(with_known_speed(setup)),
      settings_(setup_.settings),
      scenarios_(setup.database.scenarios()),
      stored_(setup.databases()),
      call_(this_call(setup_)),
      writer_(setup.database, call_,
              [](const std::string& warning) { say("warning: {}", warning); }),
      scheduler_(scheduler),
      queue_(
          scheduler, settings_.players, [this](MatchId id) { return stored_.has(id); },
          [this] { return should_stop(); }) {
  add_contestants(contestants);
  queue_.resume([&](const MatchQueue::MatchVisitor& visit) {
    Progress progress("reading the stored matches", setup.database.count_matches());
    const Database::Detail detail =
        scheduler.needs_figures() ? Database::Detail::results : Database::Detail::places;
    setup.database.for_each_match_in(counting_of(setup.database, {}).ranges, detail,
                                     [&](const MatchRecord& match) {
                                       visit(match);
                                       progress.advance();
                                     });
  });
  decided_ = scheduler.is_decided();
}

Driver::~Driver() = default;

void Driver::add_contestants(std::span<const Contestant> contestants) {
  const std::lock_guard lock(mutex_);
  current_.clear();
  for (const Contestant& contestant : contestants) {
    contestants_.try_emplace(contestant.entrant, contestant);
    current_.push_back(contestant.entrant);
  }
}

void Driver::with_scheduler(const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  work();
}

double Driver::seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

void Driver::play(std::optional<std::int64_t> matches_planned) {
  matches_planned_ = matches_planned;
  play_spell();
  finish_play();
}

void Driver::play_and_stay(const std::function<bool()>& may_rest) {
  do {
    play_spell();
  } while (rest_while(may_rest));
  finish_play();
}

void Driver::play_spell() {
  if (setup_.limits.machines) {
    begin_remote_play();
  }
  finish_work_on_first_interrupt();
  spell_start_ = Clock::now();
  start_ = start_ == Clock::time_point() ? spell_start_ : start_;
  played_before_spell_ = played_;
  const std::int64_t most =
      std::min(matches_planned_.value_or(id_limit), setup_.limits.matches.value_or(id_limit));
  try {
    const Progress progress([this](bool live) { return describe_progress(live); });
    const std::jthread reassuring([](const std::stop_token& stop) {
      while (rest(stop, 200ms)) {
        if (interrupt_arrived()) {
          return say("finishing the matches in play; interrupt again to stop at once");
        }
      }
    });
    const std::jthread noting([this](const std::stop_token& stop) {
      do {
        note_progress(CallEnd::none);
      } while (rest(stop, 1s));
    });
    const auto workers = static_cast<int>(std::clamp<std::int64_t>(most, 1, setup_.limits.workers));
    play_all(*this, setup_.sandbox, settings_, may_play_here() ? workers : 0,
             remote_ ? &remote_->fleet() : nullptr);
  } catch (const std::exception&) {
    if (remote_ || interrupt_arrived()) {
      note_progress(interrupt_arrived() ? CallEnd::interrupted : CallEnd::failed);
    }
    // The writer's failure is the cause, if it has one: a folder that has moved takes the bots with
    // it.
    writer_.finish();
    throw;
  }
}

bool Driver::has_reached_limit() const {
  return should_stop() || played_ >= setup_.limits.matches.value_or(id_limit);
}

// A limit or an interrupt that comes with the last match has cut nothing short.
CallEnd Driver::ending() const {
  const bool has_played_all = matches_planned_ > 0 && played_.load() >= matches_planned_;
  if (decided_ || has_played_all || !has_reached_limit()) {
    return CallEnd::finished;
  }
  if (writer_.in_trouble()) {
    return CallEnd::failed;
  }
  return interrupt_arrived() ? CallEnd::interrupted : CallEnd::at_limit;
}

// Returns whether there is more to play.
bool Driver::rest_while(const std::function<bool()>& may_rest) {
  const Clock::time_point rest_start = Clock::now();
  const auto is_resting = [&] {
    const std::lock_guard lock(mutex_);
    done_ = may_rest();
    return done_;
  };
  std::optional<Clock::time_point> noted_at;
  while (!has_reached_limit() && is_resting()) {
    // `status` takes a runner that has said nothing for a minute to be building its bots.
    if (!noted_at || Clock::now() - *noted_at > 20s) {
      const Scheduler::Status status = outlook().status;
      if (!noted_at) {
        say("the goal is met, so the ladder waits for a change: {}", status.summary);
      }
      noted_at = Clock::now();
      writer_.note_progress({.command = setup_.command,
                             .updated_ms = milliseconds_since_1970(),
                             .summary = status.summary,
                             .machines = machine_states(true),
                             .is_resting = true});
    }
    std::this_thread::sleep_for(200ms);
  }
  rested_ += Clock::now() - rest_start;
  return !has_reached_limit();
}

void Driver::finish_play() {
  note_progress(ending());
  play_nothing();
  abandon_if_interrupted();
  const std::lock_guard lock(mutex_);
  queue_.finish();
  sum_up();
}

void Driver::begin_remote_play() {
  const std::lock_guard lock(mutex_);
  std::vector<Contestant> bots;
  bots.reserve(current_.size());
  for (const EntrantId entrant : current_) {
    bots.push_back(contestants_.at(entrant));
  }
  const ChosenMachines& machines = *setup_.limits.machines;
  const Limits& limits = settings_.match.limits;
  const double yardstick = limits.reference_speed.value_or(setup_.limits.speed * limits.slowdown);
  const fs::path& database = setup_.database.path();
  remote_ = std::make_unique<RemotePlay>(machines, setup_.sandbox,
                                         terms_for(machines.config, database, yardstick), call_,
                                         std::move(bots), database);
}

void Driver::play_nothing() {
  with_scheduler([&] { note_curves(); });
  writer_.finish();
}

bool Driver::should_stop() const {
  return interrupt_arrived() || decided_ || writer_.in_trouble() ||
         (setup_.limits.time && seconds() >= setup_.limits.time->count());
}

bool Driver::may_play_here() const { return !remote_ || remote_->may_play_here(); }

std::vector<ScheduledMatch> Driver::next_batch() {
  const std::lock_guard lock(mutex_);
  const std::int64_t most = std::min({most_in_batch, scheduler_.most_at_once(),
                                      setup_.limits.matches.value_or(id_limit) - scheduled_});
  std::vector<ScheduledMatch> batch;
  for (std::int64_t moves = 0; !done_ && std::ssize(batch) < most && moves < moves_per_batch;) {
    const auto next = queue_.next();
    const auto* rotation = std::get_if<Rotation>(&next);
    if (rotation == nullptr) {
      done_ = std::holds_alternative<Done>(next);
      break;
    }
    const Group& group = *rotation->group;
    const Scenario& scenario = scenarios_[index(group.scenario)];
    ScheduledMatch& match = batch.emplace_back(
        ScheduledMatch{rotation->id, group.id, &scenario, group.round, group.seed,
                       std::vector<const Contestant*>(group.seats.size())});
    for (Seat seat = 0; seat < match.seats.size(); ++seat) {
      match.seats[seat] = &contestants_.at(rotation->entrant_in(seat));
      if (!group.trial_params.empty()) {
        match.try_params(seat, group.trial_params[rotation->place_of_seat(seat)]);
      }
      moves += match.seats[seat]->is_instant() ? scenario.rules.max_ticks : moves_per_batch;
    }
    if (remote_) {
      remote_->note_handed_out(match);
    }
  }
  scheduled_ += std::ssize(batch);
  return batch;
}

// All of this is under one lock, so that whatever the scheduler has seen is with the writer.
void Driver::take_results(std::vector<MatchRecord> records) {
  const std::lock_guard lock(mutex_);
  for (const MatchRecord& match : records) {
    queue_.on_match(match);
    for (const ForfeitRecord& forfeit : match.forfeits) {
      const SeatRecord& seat = match.seats[forfeit.seat];
      Forfeits& sum = forfeits_[{seat.entrant, seat.death}];
      const auto trial = std::ranges::find(match.trial_params, forfeit.seat, &SeatText::seat);
      ++sum.count;
      sum.last = forfeit;
      sum.trial_params = trial != match.trial_params.end() ? trial->text : "";
      sum.machines.insert((match.played_in ? *match.played_in : call_).machine_name());
    }
  }
  if (remote_) {
    remote_->note_results(records, [this](EntrantId entrant) { return name_of(entrant); });
  }
  if (status_wanted_) {
    refresh_status();
  }
  if (Clock::now() > curves_due_) {
    note_curves();
  }
  decided_ = scheduler_.is_decided();
  played_ += std::ssize(records);
  writer_.submit(std::move(records));
}

bool Driver::withdraw(const ScheduledMatch& match) {
  host_fault_ = true;
  const std::lock_guard lock(mutex_);
  const bool withdrawn = queue_.withdraw(match.group);
  scheduled_ -= withdrawn ? 1 : 0;
  if (withdrawn && remote_) {
    remote_->note_withdrawn(match.id);
  }
  return withdrawn;
}

// The caller holds the lock.
void Driver::refresh_status() {
  status_wanted_ = false;
  Scheduler::Status status = scheduler_.status();
  const std::lock_guard lock(status_mutex_);
  status_ = std::move(status);
}

// The caller holds the lock. Curves are drawn so seldom that they take a hundredth of the time at
// most.
void Driver::note_curves() {
  const Clock::time_point start = Clock::now();
  if (std::vector<CurvePoint> points = scheduler_.curves(); !points.empty()) {
    writer_.note_curves(std::move(points));
  }
  curves_due_ = Clock::now() + std::max<Duration>(2s, 100 * (Clock::now() - start));
}

Driver::Outlook Driver::outlook() {
  // It must not wait for the lock, whose holder may be about to show progress of its own.
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
    refresh_status();
  } else {
    status_wanted_ = true;
    std::this_thread::sleep_for(20ms);
  }
  const std::lock_guard lock(status_mutex_);
  const auto played = static_cast<double>(played_);
  const double elapsed = std::max(seconds(), 1e-9);
  const auto& time = setup_.limits.time;
  const auto& matches = setup_.limits.matches;
  auto total = matches_planned_;
  total = matches ? std::min(*matches, total.value_or(id_limit)) : total;
  const double by_count = total && *total > 0 ? played / double(*total) : 0;
  const double by_time = time ? elapsed / std::max(time->count(), 1e-9) : 0;
  const double by_limit = std::min(1.0, std::max(by_count, by_time));
  const double until_limit = by_limit > 0 ? elapsed / by_limit - elapsed : 0;

  const double in_spell = played - double(played_before_spell_);
  const double spell_seconds =
      std::max(std::chrono::duration<double>(Clock::now() - spell_start_).count(), 1e-9);
  const double rate = in_spell / spell_seconds;
  if (status_.matches_left && in_spell > 0) {
    const double until_goal = (*status_.matches_left + 1) / rate;
    if (by_limit == 0 || until_goal < until_limit) {
      return {total, spell_seconds / (spell_seconds + until_goal), rate, until_goal, true, status_};
    }
  }
  return {total, by_limit, rate, until_limit, false, status_};
}

std::vector<MachineState> Driver::machine_states(bool is_over) const {
  return remote_ ? remote_->states(is_over) : std::vector<MachineState>();
}

void Driver::note_progress(CallEnd ending) {
  const auto [total, done, rate, seconds_left, is_forecast, status] = outlook();
  writer_.note_progress({setup_.command, milliseconds_since_1970(), rate, done, seconds_left,
                         status.summary, ending, machine_states(ending != CallEnd::none)});
}

std::vector<std::string> Driver::describe_progress(bool live) {
  const auto [total, done, rate, seconds_left, is_forecast, status] = outlook();

  std::string line;
  if (live && done > 0) {
    constexpr int width = 16;
    line =
        fmt::format("[{:<{}}] ", std::string(static_cast<std::size_t>(done * width), '#'), width);
  }
  line += total ? fmt::format("{} of ", with_commas(played_)) : "";
  line += fmt::format("{}, {:.{}f} matches/s", counted(total.value_or(played_), "match", "matches"),
                      rate, rate < 100 ? 1 : 0);
  if (done > 0) {
    line +=
        fmt::format(", {}{} left", is_forecast ? "about " : "", describe_duration(seconds_left));
  }
  if (remote_) {
    line += ", " + remote_->describe();
  }
  if (!live) {
    return {status.summary.empty() ? line : fmt::format("{}, {}", line, status.summary)};
  }
  std::vector lines{line, status.summary};
  std::erase(lines, "");
  lines.insert(lines.end(), status.details.begin(), status.details.end());
  return lines;
}

// The caller holds the lock.
std::string Driver::name_of(EntrantId entrant) const {
  const Contestant& bot = contestants_.at(entrant);
  const auto has_its_name = [&](const auto& other) { return other.second.name == bot.name; };
  return std::ranges::count_if(contestants_, has_its_name) > 1 ? bot.name + '@' + bot.version
                                                               : bot.name;
}

void Driver::sum_up() const {
  const double in_play = seconds() - std::chrono::duration<double>(rested_).count();
  say("played {} in {} ({:.1f} matches/s) into {}", counted(played_, "match", "matches"),
      describe_duration(in_play), double(played_) / in_play, setup_.database.path().string());
  if (!forfeits_.empty()) {
    say("forfeits, each with the end of the bot's stderr in the last of them:");
  }
  for (const auto& [key, sum] : forfeits_) {
    const std::string bot =
        sum.trial_params.empty()
            ? name_of(key.first)
            : fmt::format("{}, last with {}", contestants_.at(key.first).name, sum.trial_params);
    const std::string where =
        remote_ && sum.machines.size() == 1 ? ", only on " + *sum.machines.begin() : "";
    say("  {} x {}", sum.count, describe_forfeit(bot + where, sum.last));
  }
}

}  // namespace snakeladder
