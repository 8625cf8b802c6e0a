#include "runner/cluster/submit.hpp"

#include <unistd.h>

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/venue.hpp"
#include "runner/cluster/steps.hpp"
#include "runner/match/speed.hpp"
#include "runner/sandbox/host_namespaces.hpp"
#include "runner/sandbox/this_machine.hpp"
#include "runner/sandbox/toolchain.hpp"
#include "runner/tournament/run.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

std::int64_t missing_in(const Database& database) {
  return count_missing(stored_plan(database).value(), {}, {&database});
}

std::string step_command(const fs::path& database, const JobFolder& job) {
  return fmt::format("#!/bin/sh\nexec {} slurm-step {} --job {}", shell_quoted(own_program()),
                     shell_quoted(database.string()), shell_quoted(job.path().string()));
}

// The user may throttle the array with --array, but the merge is one job.
std::vector<std::string> without_array(std::span<const std::string> arguments) {
  std::vector<std::string> kept;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at] == "--array" || arguments[at] == "-a") {
      ++at;
    } else if (!arguments[at].starts_with("--array=") && !arguments[at].starts_with("-a")) {
      kept.push_back(arguments[at]);
    }
  }
  return kept;
}

// Builds the bots, extends the database's plan, and copies that plan into the job's folder.
void prepare_job(const Config& config, const SubmitRequest& request, const JobFolder& job) {
  const BotBuilder builder =
      Venue(config, request.database, Venue::Guests::bots_of_config).builder();
  OpenTournament entered = open_for_run(config, request.database, builder, request.skip_broken,
                                        Database::Journal::rollback);
  builder.store().note_jobs_folder(jobs_folder_of(request.database));
  Editor(entered.database).save_settings({{"shards", std::to_string(request.shards)}});
  Database plan = Database::open_to_write(
      job.plan_file(), Database::Journal::rollback,
      mode_for_readers_of(config.file) & mode_for_readers_of(request.database));
  plan.connection().transaction([&] {
    Editor(plan).copy_catalog_from(entered.database);
    Editor(plan).copy_match_ids_from(entered.database);
  });
}

}  // namespace

std::optional<QueuedJobs> submit_to_slurm(const Config& config, const SubmitRequest& request) {
  if (!find_program("sbatch")) {
    throw std::runtime_error(
        "cannot run sbatch: it is not found in PATH; submit from a login node of the cluster");
  }
  if (!fs::is_directory(request.database.parent_path())) {
    refuse("{}: its folder does not exist", request.database.string());
  }
  // An earlier job may have played shards that its own merge never took.
  std::error_code none_yet;
  for (const fs::path& earlier :
       fs::directory_iterator(jobs_folder_of(request.database), none_yet)) {
    try {
      if (fs::is_directory(earlier) && fs::exists(request.database)) {
        collect_shards(request.database, JobFolder(earlier));
      }
    } catch (const std::invalid_argument& misfit) {
      say("warning: leaving an earlier job's shards where they are: {}", misfit.what());
    }
  }

  QueuedJobs queued{JobFolder::make(request.database, config, request.shards)};
  const JobFolder& job = queued.folder;
  const auto withdraw = [&] {
    remove_tree(job.path());
    rmdir(job.path().parent_path().c_str());
  };
  try {
    // Builds need the sandbox, where sbatch would have no network. So they get a process of their
    // own.
    run_apart([&] { prepare_job(config, request, job); });
    queued.matches = missing_in(Database::open_to_read(request.database));
    if (queued.matches == 0) {
      say("nothing to submit: every match is stored in {}", request.database.string());
      withdraw();
      return std::nullopt;
    }
    if (runs_processes(config.bots)) {
      job.save_yardstick(measure_speed(default_workers()));
    }
    const std::string step = step_command(request.database, job);
    job.write_note("task.sh", step + " --task \"$SLURM_ARRAY_TASK_ID\"\n");
    job.write_note("merge.sh", step + "\n");
    std::vector<std::string> arguments{"--job-name=snakeladder", "--output=task-%a.log",
                                       fmt::format("--array=0-{}", request.shards - 1)};
    arguments.insert(arguments.end(), request.sbatch_arguments.begin(),
                     request.sbatch_arguments.end());
    queued.array_job = sbatch(job.path() / "task.sh", arguments);
  } catch (...) {
    withdraw();
    throw;
  }

  say("{} in {}; the logs go to {}", counted(queued.matches, "match", "matches"),
      counted(request.shards, "task"), job.path().string());
  std::vector<std::string> arguments = without_array(request.sbatch_arguments);
  arguments.insert(arguments.begin(), {"--job-name=snakeladder-merge", "--output=merge.log"});
  arguments.push_back("--dependency=afterany:" + queued.array_job.id);
  // If the user named several clusters, the merge must go to the one that Slurm chose for the
  // array.
  if (!queued.array_job.cluster.empty()) {
    arguments.push_back("--clusters=" + queued.array_job.cluster);
  }
  try {
    queued.merge_job = sbatch(job.path() / "merge.sh", arguments);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format(
        "the array is job {}, but no merge follows it; submit again when it has ended. {}",
        queued.array_job.id, error.what()));
  }
  return queued;
}

bool wait_for(const QueuedJobs& queued, const fs::path& database) {
  const JobFolder& job = queued.folder;
  const std::int64_t shards = job.shards();
  const Clock::time_point start = Clock::now();
  std::int64_t shown = -1;
  for (Clock::time_point next_look = start; !job.note(merged_note);
       std::this_thread::sleep_for(200ms)) {
    if (interrupt_arrived()) {
      show_live({});
      say("the jobs go on; `scancel {}{}` ends the tasks, and the merge then keeps what they "
          "played",
          queued.array_job.cluster.empty() ? "" : "-M " + queued.array_job.cluster + ' ',
          queued.array_job.id);
      throw Interrupted();
    }
    if (Clock::now() < next_look) {
      continue;
    }
    // The looks grow rarer, to spare the controller.
    next_look = Clock::now() + std::clamp<Duration>((Clock::now() - start) / 20, 2s, 30s);
    std::int64_t played = 0;
    for (std::int64_t task = 0; task < shards; ++task) {
      played += job.number(progress_note(task));
    }
    const std::string line =
        fmt::format("{} of {} played", played, counted(queued.matches, "match", "matches"));
    if (is_terminal(STDERR_FILENO)) {
      show_live({line});
    } else if (shown != played) {
      shown = played;
      say_text(line);
    }
    if (!may_be_queued(queued.merge_job)) {
      break;
    }
  }
  show_live({});
  if (const std::optional<std::string> report = job.note(held_back_note)) {
    say_text(trimmed(*report));
  }
  collect_shards(database, job);
  const std::int64_t missing = missing_in(Database::open_to_read(database));
  if (missing > 0) {
    say("{} still missing: see the logs in {}, and submit again to play them",
        counted(missing, "match is", "matches are"), job.path().string());
  }
  return missing == 0;
}

}  // namespace snakeladder
