#include "runner/base/interrupts.hpp"
#include "runner/bots/venue.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/cluster/steps.hpp"

namespace snakeladder {
namespace {

// The job scripts that `submit` writes call this command.
class SlurmStep final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("DB", "", "The tournament's database", database_).required = true;
    parameters.text("--job", "DIR", "The folder of the Slurm job", job_).required = true;
    parameters.integer("--task", "Play this shard; without it, merge", task_, 0, 1'000'000);
  }

  int run() override {
    const JobFolder job(job_);
    if (!task_) {
      const bool took_all = collect_shards(database_, job);
      fs::remove(job.plan_file());
      job.write_note(merged_note, "");
      return took_all ? status_yes : status_host_failed;
    }
    const Config config = job.config();
    const Venue venue(config, database_, Venue::Guests::bots_of_config);
    play_task(database_, job, *task_, config, venue.layers());
    return interrupt_arrived() ? interrupted_status : status_yes;
  }

 private:
  fs::path database_;
  fs::path job_;
  std::optional<std::int64_t> task_;
};

}  // namespace

std::unique_ptr<Subcommand> slurm_step_command() { return std::make_unique<SlurmStep>(); }

}  // namespace snakeladder
