#include "runner/remote/session.hpp"

#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t longest_host_text = 200;
// A busy machine may take far longer over a task than its bots are charged for.
constexpr double patience_in_tasks = 4;
constexpr double least_patience_s = 20;

// Adds up all the time that a batch's bots may take, in milliseconds.
double time_allowed_for(const Batch& batch, const Limits& limits) {
  double total = 0;
  for (const ScheduledMatch& match : batch.matches) {
    for (const Contestant* bot : match.seats) {
      total += double(bot->move_ms(limits)) * match.scenario->rules.max_ticks + limits.startup_ms +
               limits.reserve_ms;
    }
  }
  return total;
}

// Each seat has at most one such part, and they come in the order of the seats.
template <typename Part>
bool one_for_a_seat(const std::vector<Part>& parts, std::size_t seats) {
  const auto out_of_order = std::ranges::adjacent_find(parts, std::greater_equal(), &Part::seat);
  return out_of_order == parts.end() && (parts.empty() || parts.back().seat < seats);
}

// Whatever passes this can be stored and ranked.
bool fits(const MatchRecord& record, const ScheduledMatch& match) {
  const Rules& rules = match.scenario->rules;
  const std::size_t seats = match.seats.size();
  std::set<std::pair<Seat, std::string_view>> metrics;
  for (const MetricRecord& metric : record.metrics) {
    if (metric.seat < seats && !std::isnan(metric.mean) && !std::isnan(metric.min) &&
        !std::isnan(metric.max) && !std::isnan(metric.last)) {
      metrics.emplace(metric.seat, metric.name);
    }
  }
  const auto is_cell = [&](int cell) { return cell >= 0 && cell < rules.width * rules.height; };
  const auto is_placed = [&](const SeatRecord& seat) {
    return seat.place >= 1 && std::size_t(seat.place) <= seats;
  };
  const auto has_seated_killer = [&](const SeatRecord& seat) {
    return seat.end.killer.value_or(0) < seats;
  };
  return record.seats.size() == seats && record.ticks <= rules.max_ticks &&
         std::ranges::all_of(record.seats, is_placed) &&
         std::ranges::all_of(record.seats, has_seated_killer) &&
         std::ranges::all_of(record.ferret_trail, is_cell) &&
         one_for_a_seat(record.forfeits, seats) && one_for_a_seat(record.logs, seats) &&
         metrics.size() == record.metrics.size();
}

MatchOrder order_for(const ScheduledMatch& match) {
  MatchOrder order{match.scenario->rules, match.seed};
  order.seats.reserve(match.seats.size());
  for (const Contestant* bot : match.seats) {
    order.seats.push_back({bot->entrant});
  }
  for (const TrialSeat& trial : match.trials) {
    order.seats[trial.seat].trial_params = trial.varied->options.params;
  }
  return order;
}

}  // namespace

Session::Session(FleetSetup& setup, const Launch& launch, const Bell& bell)
    : setup_(setup), launch_(launch), link_(setup.outside, launch, setup.terms, bell) {}

void Session::exchange(std::vector<Batch*>& returned) {
  std::vector<Message> messages = link_.receive();
  require_progress(!messages.empty());
  for (Message& message : messages) {
    if (const auto* hello = std::get_if<Hello>(&message); hello != nullptr && !call_) {
      greet(*hello);
    } else if (const auto* want = std::get_if<Want>(&message)) {
      link_.send(offered(want->offer).files_for(*want));
    } else if (const auto* ready = std::get_if<Ready>(&message)) {
      note_ready(*ready);
    } else if (auto* results = std::get_if<LeaseResults>(&message);
               results != nullptr && held_results_.size() < leases_.size()) {
      held_results_.push_back(std::move(*results));
    } else {
      throw MalformedMessage("it sent a message that a worker would not send");
    }
  }
  settle_doubts();
  if (doubts_.empty()) {
    for (LeaseResults& results : std::exchange(held_results_, {})) {
      returned.push_back(settle_lease(results));
    }
  }
  takes_matches_ = takes_matches_ || (call_ && unready_.empty() && doubts_.empty());
}

// A worker pulses even while its work is stuck, as it may be on a lock or a network file system.
void Session::require_progress(bool has_news) {
  const Clock::time_point now = Clock::now();
  const bool owes_nothing = leases_.empty() && unready_.empty();
  const Duration step = std::min<Duration>(now - last_exchange_, 1s);
  last_exchange_ = now;
  time_without_news_ =
      has_news || owes_nothing || !doubts_.empty() ? Duration() : time_without_news_ + step;
  if (owes_nothing) {
    return;
  }
  const double longest_task_ms =
      call_->slowdown * std::max<double>(setup_.terms.match.limits.build_ms, longest_lease_ms_);
  const double seconds = std::chrono::duration<double>(time_without_news_).count();
  if (seconds > std::max(least_patience_s, patience_in_tasks * longest_task_ms / 1000)) {
    throw std::runtime_error(
        fmt::format("it has finished no build and no match for {}", describe_duration(seconds)));
  }
}

void Session::greet(const Hello& hello) {
  if (!std::isfinite(hello.speed) || !std::isfinite(hello.slowdown)) {
    throw MalformedMessage("its speed is no number");
  }
  Call call = setup_.call;
  call.machine = launch_.name;
  call.host = printable(hello.host.substr(0, longest_host_text));
  call.sandbox = printable(hello.sandbox.substr(0, longest_host_text));
  call.cores = hello.cores;
  slots_ = hello.slots;
  call.speed = hello.speed;
  call.slowdown = hello.slowdown;
  call_ = std::make_shared<const Call>(std::move(call));
  for (const Contestant& bot : setup_.first_bots) {
    // A ladder has replaced a bot whose `read` files have changed.
    if (!bot.builtin && setup_.parcels.of(bot).is_current()) {
      offer(bot);
    }
  }
}

const Parcel& Session::offer(const Contestant& bot) {
  const Parcel& parcel = setup_.parcels.of(bot);
  const int number = parcel.offer().number;
  if (!offered_.contains(number)) {
    parcel.require_current();
    offered_[number] = &parcel;
    unready_.insert(number);
    link_.send(parcel.offer());
  }
  return parcel;
}

const Parcel& Session::offered(int number) const {
  if (!unready_.contains(number)) {
    throw MalformedMessage("it names a bot that it is not building");
  }
  return *offered_.at(number);
}

void Session::note_ready(const Ready& ready) {
  const Parcel& parcel = offered(ready.offer);
  unready_.erase(ready.offer);
  if (!ready.failure.empty()) {
    // Auditions can take long, and this thread must keep up the pulse.
    const auto try_here = [&parcel, &setup = setup_] {
      return parcel.works_here(setup.terms.scenarios.front(), setup.terms.match.limits,
                               setup.sandbox);
    };
    doubts_.push_back({&parcel, ready.failure, std::async(std::launch::async, try_here)});
  }
}

void Session::settle_doubts() {
  while (!doubts_.empty() && doubts_.back().works_here.wait_for(0s) == std::future_status::ready) {
    Doubt& doubt = doubts_.back();
    if (doubt.works_here.get()) {
      refuse("{} plays here, but there it {}", doubt.parcel->offer().name, doubt.failure);
    }
    doubts_.pop_back();
  }
}

void Session::enter(const Contestant& bot) {
  if (!entered_.contains(bot.entrant)) {
    entered_.insert(bot.entrant);
    link_.send(Entry{bot.entrant, bot.name, bot.seed_name, bot.version, bot.builtin,
                     bot.builtin ? 0 : offer(bot).offer().number, bot.algorithm, bot.options});
  }
}

void Session::lend(Batch& batch) {
  Lease lease{next_lease_++};
  leases_[lease.number] = &batch;
  const double slots_on_a_core = double(slots_) / call_->cores;
  longest_lease_ms_ = std::max(
      longest_lease_ms_, slots_on_a_core * time_allowed_for(batch, setup_.terms.match.limits));
  for (const ScheduledMatch& match : batch.matches) {
    for (Seat seat = 0; seat < match.seats.size(); ++seat) {
      enter(match.entered_bot(seat));
    }
    lease.matches.push_back(order_for(match));
  }
  link_.send(std::move(lease));
}

Batch* Session::settle_lease(LeaseResults& results) {
  const auto lease = leases_.find(results.lease);
  if (lease == leases_.end() || results.records.size() > lease->second->matches.size()) {
    throw MalformedMessage("it sent results of matches that it was not given");
  }
  Batch& batch = *lease->second;
  for (std::size_t at = 0; at < results.records.size(); ++at) {
    MatchRecord& record = results.records[at];
    if (!fits(record, batch.matches[at])) {
      throw MalformedMessage("it sent a result that does not fit its match");
    }
    label(record, batch.matches[at]);
    record.played_in = call_;
  }
  batch.matches.erase(batch.matches.begin(), batch.matches.begin() + std::ssize(results.records));
  batch.records = std::move(results.records);
  leases_.erase(lease);
  return &batch;
}

void Session::stop_starting_matches() {
  if (call_ && !has_sent_stop_) {
    has_sent_stop_ = true;
    link_.send(Stop());
  }
}

void Session::take_back(std::vector<Batch*>& returned) {
  for (const auto& [number, batch] : std::exchange(leases_, {})) {
    returned.push_back(batch);
  }
}

}  // namespace snakeladder
