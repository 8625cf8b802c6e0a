#include "runner/cluster/steps.hpp"

#include "runner/base/strings.hpp"
#include "runner/cluster/merge.hpp"
#include "runner/tournament/run.hpp"

namespace snakeladder {

std::string progress_note(std::int64_t task) { return fmt::format("task-{}.played", task); }

void play_task(const fs::path& database, const JobFolder& job, std::int64_t task,
               const Config& config, const Layers& layers) {
  const Shard shard{task, job.shards()};
  if (task >= shard.count) {
    refuse("task {} is not one of the {} shards", task, shard.count);
  }
  const BotBuilder builder(config, database, layers);
  const Database plan = Database::open_to_read(job.plan_file());
  const Database played = Database::open_to_write(job.shard_file(task), Database::Journal::rollback,
                                                  mode_for_readers_of(job.plan_file()));
  if (played.stages().empty()) {
    played.connection().transaction([&] {
      played.copy_catalog_from(plan);
      played.save_settings({{"sandbox", fmt::format("{}", config.match.limits.sandbox)}});
    });
  }
  std::vector<Contestant> contestants;
  for (const Entrant& entrant : plan.entrants()) {
    if (entrant.listed && !entrant.version.empty() && entrant.disqualified.empty()) {
      contestants.push_back(builder.recall(entrant.name, entrant.version));
      contestants.back().entrant = entrant.id;
      contestants.back().variant_of = entrant.variant_of;
    }
  }

  // A small file, because counting in the shard from another machine would block its commits.
  const auto report = [&, before = played.count_matches()](std::int64_t matches) {
    try {
      job.write_note(progress_note(task), std::to_string(before + matches));
    } catch (const std::system_error&) {
      return;
    }
  };
  report(0);
  play_missing({"submit", played, builder.sandbox(), TournamentSettings::of(config), {}, &plan},
               contestants, shard, report);
}

void collect_shards(const fs::path& database, const JobFolder& job) {
  const std::vector<fs::path> files = job.shard_files();
  std::vector<RunnerLock> locks;
  std::vector<fs::path> inputs;
  for (const fs::path& file : files) {
    locks.emplace_back(file);
    // Opening it rolls back a commit that a kill cut short, which may be its very first.
    if (fs::exists(file.string() + "-journal")) {
      Database::recover(file);
    }
    if (kind_of_file(file) != FileKind::missing_or_empty) {
      inputs.push_back(file);
    }
  }
  if (!inputs.empty()) {
    merge_databases(database, inputs, Lineage::output_leads);
  }
  for (const fs::path& file : files) {
    fs::remove(file);
    fs::remove(file.string() + "-journal");
  }
}

}  // namespace snakeladder
