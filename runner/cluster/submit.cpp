#include "runner/cluster/slurm.hpp"

#include <unistd.h>

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/venue.hpp"
#include "runner/cluster/steps.hpp"
#include "runner/sandbox/host_namespaces.hpp"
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
  return fmt::format("#!/bin/sh\nexec {} slurm-step {} --job {}",
                     shell_quoted(fs::read_symlink("/proc/self/exe").string()),
                     shell_quoted(database.string()), shell_quoted(job.path().string()));
}

SlurmJob sbatch(const JobFolder& job, const std::string& script,
                std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"sbatch", "--parsable", "--chdir=" + job.path().string()});
  arguments.push_back(job.path() / script);
  const CommandOutput answer = run_tool(arguments);
  const auto lines = split(trimmed(answer.output), '\n');
  // "ID", "ID;CLUSTER", or a site's own words that end in the id.
  std::string_view id = lines.empty() ? "" : lines.back().substr(0, lines.back().find(';'));
  id.remove_prefix(id.rfind(' ') + 1);
  if (answer.exit_code != 0 || !parse_integer(id)) {
    throw std::runtime_error(
        fmt::format("sbatch {}:{}", answer.exit_code != 0 ? "refused the job" : "printed no job id",
                    quoted_tail(answer.output + answer.errors, 30)));
  }
  if (!trimmed(answer.errors).empty()) {
    say_text(trimmed(answer.errors));
  }
  const std::size_t semicolon = lines.back().find(';');
  return {std::string(id), semicolon == std::string_view::npos
                               ? ""
                               : std::string(trimmed(lines.back().substr(semicolon + 1)))};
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

// False only if Slurm says so: a controller that does not answer may be back soon.
bool may_be_queued(const SlurmJob& job) {
  // Without --all, jobs in hidden partitions are left out.
  std::vector<std::string> words{"squeue", "--all", "--noheader", "--format=%i",
                                 "--jobs=" + job.id};
  if (!job.cluster.empty()) {
    words.push_back("--clusters=" + job.cluster);
  }
  try {
    const CommandOutput answer = run_tool(words);
    // With --clusters it names the cluster first, header or not.
    const auto is_job = [](std::string_view line) {
      return !trimmed(line).empty() && !line.starts_with("CLUSTER:");
    };
    return answer.exit_code == 0 ? std::ranges::any_of(split(answer.output, '\n'), is_job)
                                 : answer.errors.find("Invalid job id") == std::string::npos;
  } catch (const Unrunnable&) {
    return true;
  }
}

void freeze_for_slurm(const Config& config, const SubmitRequest& order, const JobFolder& job) {
  const BotBuilder builder = Venue(config, order.database, Venue::Guests::bots_of_config).builder();
  OpenTournament entered =
      open_for_run(config, order.database, builder, order.skip_broken, Database::Journal::rollback);
  builder.store().note_jobs_folder(jobs_folder_of(order.database));
  Editor(entered.database).save_settings({{"shards", std::to_string(order.shards)}});
  Database plan = Database::open_to_write(
      job.plan_file(), Database::Journal::rollback,
      mode_for_readers_of(config.file) & mode_for_readers_of(order.database));
  plan.connection().transaction([&] {
    Editor(plan).copy_catalog_from(entered.database);
    Editor(plan).copy_match_ids_from(entered.database);
  });
}

}  // namespace

std::optional<QueuedJobs> submit_to_slurm(const Config& config, const SubmitRequest& order) {
  if (!find_program("sbatch")) {
    throw std::runtime_error(
        "cannot run sbatch: it is not found in PATH; submit from a login node of the cluster");
  }
  if (!fs::is_directory(order.database.parent_path())) {
    refuse("{}: its folder does not exist", order.database.string());
  }
  // An earlier job may have played shards that its own merge never took.
  std::error_code none_yet;
  for (const fs::path& earlier : fs::directory_iterator(jobs_folder_of(order.database), none_yet)) {
    try {
      if (fs::is_directory(earlier) && fs::exists(order.database)) {
        collect_shards(order.database, JobFolder(earlier));
      }
    } catch (const std::invalid_argument& misfit) {
      say("warning: leaving an earlier job's shards where they are: {}", misfit.what());
    }
  }

  QueuedJobs queued{JobFolder::make(order.database, config, order.shards)};
  const JobFolder& job = queued.folder;
  const auto withdraw = [&] {
    remove_tree(job.path());
    rmdir(job.path().parent_path().c_str());
  };
  try {
    // Builds need the sandbox, in which sbatch would have no network.
    run_apart([&] { freeze_for_slurm(config, order, job); });
    queued.matches = missing_in(Database::open_to_read(order.database));
    if (queued.matches == 0) {
      say("nothing to submit: every match is stored in {}", order.database.string());
      withdraw();
      return std::nullopt;
    }
    const std::string step = step_command(order.database, job);
    job.write_note("task.sh", step + " --task \"$SLURM_ARRAY_TASK_ID\"\n");
    job.write_note("merge.sh", step + "\n");
    std::vector<std::string> arguments{"--job-name=snakeladder", "--output=task-%a.log",
                                       fmt::format("--array=0-{}", order.shards - 1)};
    arguments.insert(arguments.end(), order.sbatch_arguments.begin(), order.sbatch_arguments.end());
    queued.array_job = sbatch(job, "task.sh", arguments);
  } catch (...) {
    withdraw();
    throw;
  }

  say("{} in {}; the logs go to {}", counted(queued.matches, "match", "matches"),
      counted(order.shards, "task"), job.path().string());
  std::vector<std::string> arguments = without_array(order.sbatch_arguments);
  arguments.insert(arguments.begin(), {"--job-name=snakeladder-merge", "--output=merge.log"});
  arguments.push_back("--dependency=afterany:" + queued.array_job.id);
  // Given several clusters, Slurm has chosen one for the array.
  if (!queued.array_job.cluster.empty()) {
    arguments.push_back("--clusters=" + queued.array_job.cluster);
  }
  try {
    queued.merge_job = sbatch(job, "merge.sh", arguments);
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
  // Ever more rarely, to spare the controller.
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
