#include "runner/tournament/ladder.hpp"

#include "runner/analysis/ranking.hpp"
#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/stored/counted.hpp"
#include "runner/stored/last_call.hpp"
#include "runner/tournament/config_watcher.hpp"
#include "runner/tournament/field_keeper.hpp"
#include "runner/tournament/last_good.hpp"
#include "runner/tournament/open_tournament.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

void open_ladder_stage(Database& database) {
  save_current_contest(database, std::nullopt);
  std::vector<StageRecord> stages = database.stages();
  if (stages.empty() || stages.back().kind != ladder_kind) {
    const GroupId first = numbering_of(database).first_free_group(stages);
    stages.push_back({std::string(ladder_kind), number(first)});
    Editor(database).save_stages(stages);
  }
}

// Stores the standings often at first and then every five minutes, so their number grows slowly.
class HistoryRecorder {
 public:
  HistoryRecorder(Driver& driver, const LadderScheduler& scheduler, std::int64_t stored)
      : driver_(driver), scheduler_(scheduler), stored_(stored) {}

  void record_if_due() {
    const std::int64_t new_matches = driver_.played() - recorded_at_;
    const bool is_long_ago = Clock::now() - when_ > 5min;
    if (new_matches > (stored_ + recorded_at_) / 10 || (new_matches > 0 && is_long_ago)) {
      record();
    }
  }

  // The scheduler hears of groups that were cut short only when play is over. So the standings may
  // have changed even if no match was played since the last record.
  void record_last() {
    if (driver_.played() > 0) {
      record();
    }
  }

 private:
  void record() {
    when_ = Clock::now();
    recorded_at_ = driver_.played();
    std::vector<RatingPoint> points;
    driver_.with_scheduler([&] { points = scheduler_.standings(); });
    const std::time_t now = std::time(nullptr);
    driver_.writer().transact([&](Database& /*database*/, Inserter& inserter) {
      for (RatingPoint& point : points) {
        point.unix_time = now;
        inserter.add(point);
      }
    });
  }

  Driver& driver_;
  const LadderScheduler& scheduler_;
  std::int64_t stored_;
  std::int64_t recorded_at_ = 0;
  Clock::time_point when_ = Clock::now();
};

// Does a chore four times a second. A failure is a warning, given once.
std::jthread repeat(std::function<void()> chore) {
  return std::jthread([chore = std::move(chore)](const std::stop_token& stop) {
    std::string last_fault;
    while (rest(stop, 250ms)) {
      try {
        chore();
      } catch (const std::exception& fault) {
        if (last_fault != fault.what()) {
          last_fault = fault.what();
          say("warning: {}", last_fault);
        }
      }
    }
  });
}

// A build that ran out of time before would hold up every start for as long again. So the watcher
// tries it while the others play.
BotBuilder::Field first_field(const Config& config, const BotBuilder& builder,
                              const LastGoodVersions& last_good, ConfigWatcher& watcher) {
  std::map<std::string, BuildFailure> hanging = last_good.with_hanging_builds();
  std::vector<BotSpec> specs = config.bots;
  std::erase_if(specs, [&](const BotSpec& spec) { return hanging.contains(spec.name); });
  for (const auto& [name, failure] : hanging) {
    watcher.prepare_again(name);
  }
  std::jthread watching = repeat([&] {
    if (!builder.builds_under_way().empty()) {
      watcher.give_up_outdated_builds(load_config(config.file, Need::full_table));
    }
  });
  BotBuilder::Field field = builder.prepare_all(specs);
  watching = {};

  field.broken.merge(hanging);
  last_good.fall_back(field, builder);
  require_ready_bots(config.most_players(), field);
  for (const auto& [name, failure] : field.broken) {
    warn_of_broken(name, field, ConfigWatcher::fate_of_broken);
  }
  return field;
}

// The last results may meet the goal, whatever had ended play. Without a goal, a limit is the end
// that was asked for.
CallEnd ending_of_ladder(CallEnd of_play, const Goal& goal, bool goal_is_met) {
  const bool is_finished = goal.is_set() ? goal_is_met : of_play == CallEnd::at_limit;
  return is_finished ? CallEnd::finished : of_play;
}

bool play_and_follow(const Config& config, const BotBuilder& builder, const LadderRequest& request,
                     ConfigWatcher& watcher, OpenTournament& tournament) {
  Database& database = tournament.database;
  BotBuilder::Field& field = tournament.field;
  // The scheduler needs the writer, which belongs to the driver, which needs the scheduler.
  Writer* writer = nullptr;
  const auto assess_all = [&] {
    writer->flush();
    const std::lock_guard lock(database.mutex());
    return assess_for_goal(results_in(database, std::nullopt));
  };
  const std::vector<StageRecord> stages = database.stages();
  LadderScheduler scheduler({scenarios_to_play(database, config), config.players, config.seed,
                             GroupId{stages.back().first_group},
                             numbering_of(database).first_free_group(stages), request.goal,
                             assess_all, say_text});
  scheduler.set_field(database.entrants(), ids_of(field.ready));
  scheduler.count_afresh(counting_of(database, database.entrants()));
  Driver driver(
      {"ladder", database, builder.sandbox(), TournamentSettings::of(config), request.limits},
      scheduler, field.ready);
  writer = &driver.writer();
  HistoryRecorder history(driver, scheduler, database.count_matches());
  FieldKeeper keeper(tournament, watcher, driver, scheduler);
  std::jthread following = repeat([&] {
    history.record_if_due();
    keeper.store_bench_events();
    keeper.follow_config();
  });
  if (request.stays) {
    driver.play_and_stay([&] { return scheduler.goal_is_met(); });
  } else {
    driver.play();
  }
  following = {};

  const bool goal_is_met = scheduler.conclude();
  history.record_last();
  keeper.store_bench_events();
  writer->transact([&](Database& held, Inserter& /*inserter*/) {
    store_counting(held);
    std::optional<ProgressRecord> progress = held.progress();
    if (progress) {
      progress->summary = request.goal.is_set() ? scheduler.describe_goal() : progress->summary;
      progress->ending = ending_of_ladder(progress->ending, request.goal, goal_is_met);
      Editor(held).save_progress(*progress);
    }
  });
  if (request.goal.is_set()) {
    say("{}: {}", goal_is_met ? "the goal is met" : "the goal is not met yet",
        scheduler.describe_goal());
  }
  return goal_is_met;
}

}  // namespace

Assessment assess_for_goal(const Results& results) {
  const Ranking ranking = rank(results, {.scope = Intervals::Scope::ratings});
  Assessment assessment{.dispersion = ranking.dispersion};
  for (const Standing& bot : ranking.standings) {
    if (bot.bound != Bound::none) {
      assessment.errors[bot.entrant.id] = error_for_goal(bot.matches, bot.error_in_tier);
      assessment.with_bounds.insert(bot.entrant.id);
    } else if (bot.is_rated()) {
      assessment.errors[bot.entrant.id] = bot.error;
    }
  }
  return assessment;
}

LadderOutcome play_ladder(const Config& config, const BotBuilder& builder,
                          const LadderRequest& request) {
  ConfigWatcher watcher(config, request.file, builder);
  const LastGoodVersions last_good(config, request.file);
  const auto prepare = [&] { return first_field(config, builder, last_good, watcher); };
  const auto add_stage = [&](Database& database, const BotBuilder::Field& /*field*/) {
    open_ladder_stage(database);
  };
  OpenTournament tournament = open_tournament(config, request.file, builder,
                                              Database::Journal::write_ahead, {prepare, add_stage});
  const bool goal_is_met = play_and_follow(config, builder, request, watcher, tournament);
  return {std::move(tournament.database), goal_is_met};
}

}  // namespace snakeladder
