#include "runner/tournament/field_keeper.hpp"

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/counted.hpp"
#include "runner/stored/events.hpp"
#include "storage/editor.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {

Entrants ids_of(std::span<const Contestant> contestants) {
  Entrants ids(contestants.size());
  std::ranges::transform(contestants, ids.begin(), &Contestant::entrant);
  return ids;
}

FieldKeeper::CountBasis::CountBasis(std::span<const Entrant> entrants) {
  for (const Entrant& entrant : entrants) {
    if (!entrant.disqualified.empty()) {
      disqualified.push_back(entrant.id);
    }
    if (entrant.same_as) {
      read_as_another.push_back(entrant.id);
    }
  }
}

FieldKeeper::FieldKeeper(OpenTournament& tournament, ConfigWatcher& watcher, Driver& driver,
                         LadderScheduler& scheduler)
    : field_(tournament.field),
      watcher_(watcher),
      driver_(driver),
      scheduler_(scheduler),
      counted_by_(tournament.database.entrants()) {}

void FieldKeeper::follow_config() {
  const ConfigWatcher::Hooks hooks{[&](const Config& config) { take_rulings(config); },
                                   [&](Contestant& bot) { admit(bot); }};
  const bool has_changed = watcher_.update(field_, hooks, driver_.take_host_fault());
  is_out_of_date_ = is_out_of_date_ || has_changed;
  if (is_out_of_date_) {
    driver_.add_contestants(field_.ready);
    // This is one step, so that no goal is judged on a ranking of another field.
    driver_.with_scheduler([&] { seat_field(); });
    is_out_of_date_ = false;
  }
}

void FieldKeeper::store_bench_events() {
  std::vector<BotEvent> events;
  driver_.with_scheduler([&] { events = scheduler_.changes_of_bench(); });
  if (events.empty()) {
    return;
  }
  driver_.writer().transact([&](Database& held, Inserter& /*inserter*/) {
    for (BotEvent& event : events) {
      event.time_ms = milliseconds_since_1970();
      Editor(held).save_benched(event.entrant, event.kind == EventKind::benched);
    }
    Editor(held).add_events(events);
  });
  driver_.with_scheduler([&] {
    for (const BotEvent& event : events) {
      scheduler_.set_is_benched(event.entrant, event.kind == EventKind::benched);
    }
  });
}

void FieldKeeper::take_rulings(const Config& config) {
  std::vector<std::pair<std::string, std::string>> renamed;
  driver_.writer().transact([&](Database& held, Inserter& /*inserter*/) {
    noting_events(held, [&] { renamed = follow_rulings(held, field_, config); });
  });
  for (const auto& [before, now] : renamed) {
    say("{} joins the ladder in place of {}, and keeps its results", now, before);
  }
  is_out_of_date_ = true;
}

void FieldKeeper::admit(Contestant& bot) {
  driver_.writer().transact([&](Database& held, Inserter& /*inserter*/) {
    keep_seed_names({&bot, 1}, held.entrants());
    enter_contestant(held, bot);
  });
}

void FieldKeeper::seat_field() {
  std::vector<Entrant> entrants;
  driver_.writer().transact([&](Database& held, Inserter& /*inserter*/) {
    noting_events(held, [&] { enter_field(held, field_, watcher_.config()); });
    entrants = held.entrants();
  });
  scheduler_.set_field(entrants, ids_of(field_.ready));
  if (CountBasis(entrants) != counted_by_) {
    count_afresh(entrants);
    counted_by_ = CountBasis(entrants);
  }
}

// Groups that are still in play reach the scheduler when they are whole.
void FieldKeeper::count_afresh(std::span<const Entrant> entrants) {
  driver_.writer().flush();
  driver_.writer().transact([&](Database& held, Inserter& /*inserter*/) {
    store_counting(held);
    doubt_stored_counting(held);
    scheduler_.count_afresh(counting_of(held, entrants));
    GroupGatherer gatherer([&](GroupRecords matches) {
      if (matches.size() == matches.front().seats.size()) {
        scheduler_.recall(matches);
      }
    });
    held.for_each_match(Database::Detail::places,
                        [&](const MatchRecord& match) { gatherer.add(match); });
    gatherer.finish();
  });
}

}  // namespace snakeladder
