#include "runner/tournament/ladder.hpp"

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/schedule/plan.hpp"
#include "runner/tournament/config_watcher.hpp"
#include "runner/tournament/contest.hpp"
#include "runner/tournament/current_scenarios.hpp"
#include "runner/tournament/open_tournament.hpp"
#include "runner/tournament/rulings.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

void open_ladder_stage(const Database& database) {
  end_contest(database);
  std::vector<StageRecord> stages = database.stages();
  if (stages.empty() || stages.back().kind != ladder_kind) {
    const GroupId first = numbering_of(database).first_free_group(stages);
    stages.push_back({std::string(ladder_kind), number(first)});
    database.save_stages(stages);
  }
}

Entrants ids_of(std::span<const Contestant> contestants) {
  Entrants ids(contestants.size());
  std::ranges::transform(contestants, ids.begin(), &Contestant::entrant);
  return ids;
}

// Stores the standings often at first and then every five minutes, so their number grows slowly.
class HistoryRecorder {
 public:
  HistoryRecorder(Driver& driver, const LadderScheduler& scheduler, std::int64_t stored)
      : driver_(driver), scheduler_(scheduler), stored_(stored) {}

  void record_if_due() {
    const std::int64_t played = driver_.played();
    if (played - recorded_at_ > (stored_ + recorded_at_) / 10 || Clock::now() - when_ > 5min) {
      record();
    }
  }

  void record() {
    when_ = Clock::now();
    if (std::exchange(recorded_at_, driver_.played()) == driver_.played()) {
      return;
    }
    std::vector<RatingPoint> points;
    driver_.with_scheduler([&] { points = scheduler_.standings(); });
    const std::time_t now = std::time(nullptr);
    driver_.writer().transact([&](const Database& /*database*/, Inserter& inserter) {
      for (RatingPoint& point : points) {
        point.unix_time = now;
        inserter.add(point);
      }
    });
  }

 private:
  Driver& driver_;
  const LadderScheduler& scheduler_;
  std::int64_t stored_;
  std::int64_t recorded_at_ = 0;
  Clock::time_point when_ = Clock::now();
};

// Gives the scheduler all stored groups afresh. Those still in play reach it when they are whole.
void count_again(LadderScheduler& scheduler, Writer& writer, const Database& database) {
  writer.flush();
  const std::lock_guard lock(database.mutex());
  scheduler.forget_results();
  GroupGatherer gatherer([&](GroupRecords matches) {
    if (matches.size() == matches.front().seats.size()) {
      scheduler.recall(matches);
    }
  });
  database.for_each_match_in(counted_matches(database), Database::Detail::places,
                             [&](const MatchRecord& match) { gatherer.add(match); });
  gatherer.finish();
}

// Does a chore four times a second. A failure is a warning, given once.
std::jthread repeat(std::function<void()> chore) {
  return std::jthread([chore = std::move(chore)](const std::stop_token& stop) {
    for (std::string last_fault; rest(stop, 250ms);) {
      try {
        chore();
      } catch (const std::exception& fault) {
        if (std::exchange(last_fault, fault.what()) != fault.what()) {
          say("warning: {}", last_fault);
        }
      }
    }
  });
}

bool play_and_follow(const Config& config, const BotBuilder& builder, const LadderRequest& request,
                     ConfigWatcher& watcher, OpenTournament& tournament) {
  const Database& database = tournament.database;
  BotBuilder::Field& field = tournament.field;
  Writer* writer = nullptr;
  const auto assess = [&] {
    writer->flush();
    const std::lock_guard lock(database.mutex());
    return request.assess(database);
  };
  const std::vector<StageRecord> stages = database.stages();
  LadderScheduler scheduler({scenarios_to_play(database, config), config.players, config.seed,
                             GroupId{stages.back().first_group},
                             numbering_of(database).first_free_group(stages), request.goal, assess,
                             say_text});
  scheduler.set_field(database.entrants(), ids_of(field.ready));
  Driver driver(
      {"ladder", database, builder.sandbox(), TournamentSettings::of(config), request.limits},
      scheduler, field.ready);
  writer = &driver.writer();
  HistoryRecorder history(driver, scheduler, database.count_matches());

  const auto admit = [&](Contestant& bot) {
    writer->transact([&](const Database& held, Inserter&) {
      keep_first_names({&bot, 1}, held.entrants());
      bot.entrant = held.enter(entrant_of(bot));
    });
  };
  bool field_changed = false;
  std::jthread following = repeat([&] {
    history.record_if_due();
    field_changed = watcher.update(field, admit, driver.take_host_fault()) || field_changed;
    if (field_changed) {
      driver.add_contestants(field.ready);
      // In one step, so that no goal is judged on a ranking of another field.
      driver.with_scheduler([&] {
        std::vector<Entrant> entrants;
        writer->transact([&](const Database& held, Inserter& /*inserter*/) {
          enter_field(held, field, watcher.config());
          entrants = held.entrants();
        });
        const bool has_new_ruling = scheduler.counts_other_matches_than(entrants);
        scheduler.set_field(std::move(entrants), ids_of(field.ready));
        if (has_new_ruling) {
          count_again(scheduler, *writer, database);
        }
      });
      field_changed = false;
    }
  });
  driver.play();
  following = {};

  const bool goal_is_met = scheduler.conclude();
  history.record();
  if (request.goal.is_set()) {
    writer->transact([&](const Database& held, Inserter& /*inserter*/) {
      if (std::optional<ProgressRecord> progress = held.progress()) {
        progress->summary = scheduler.describe_goal();
        held.save_progress(*progress);
      }
    });
    say("{}: {}", goal_is_met ? "the goal is met" : "the goal is not met yet",
        scheduler.describe_goal());
  }
  return goal_is_met;
}

}  // namespace

LadderOutcome play_ladder(const Config& config, const BotBuilder& builder,
                          const LadderRequest& request) {
  ConfigWatcher watcher(config, request.file, builder);
  const auto accept = [&](const BotBuilder::Field& field) {
    for (const auto& [name, cause] : field.broken) {
      if (std::ssize(field.ready) >= config.most_players()) {
        say("warning: {} cannot play, and joins when it is mended: {}", name, cause);
      }
    }
  };
  const auto add_stage = [&](const Database& database, const BotBuilder::Field& /*field*/) {
    save_current_scenarios(database, config);
    open_ladder_stage(database);
  };
  OpenTournament tournament = open_tournament(config, request.file, builder,
                                              Database::Journal::write_ahead, {accept, add_stage});
  const bool goal_is_met = play_and_follow(config, builder, request, watcher, tournament);
  return {std::move(tournament.database), goal_is_met};
}

}  // namespace snakeladder
