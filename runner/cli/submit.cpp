#include "runner/cluster/submit.hpp"

#include "runner/base/interrupts.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/tournament/contest.hpp"
#include "runner/tournament/seed.hpp"

namespace snakeladder {
namespace {

class Submit final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_tournament(parameters, "By default tournament.toml. What follows -- goes to sbatch",
                       config_, database_);
    parameters.integer("--shards", "Tasks in the job array", request_.shards, 1, 100'000).required =
        true;
    parameters.flag("--wait", "Show progress until the jobs end, then the ranking", wait_);
    parameters.flag("--skip-broken", "Play without bots that are missing or do not build",
                    request_.skip_broken);
    declare_table_output(parameters, format_);
  }

  bool take_rest(std::span<const std::string> words) override {
    request_.sbatch_arguments.assign(words.begin(), words.end());
    return true;
  }

  int run() override {
    Config config = load_tournament(config_, Need::tables_of_format);
    require_plan_in_advance(config, "submit");
    request_.database = fs::absolute(database_.value_or(config.default_database()));
    settle_seed(config, request_.database);
    const std::optional<QueuedJobs> queued = submit_to_slurm(config, request_);
    if (queued) {
      // If a ranking follows as CSV or JSON, stdout must hold nothing else.
      const bool ids_are_result = !wait_ || format_ == OutputFormat::table;
      fmt::print(ids_are_result ? stdout : stderr, "array job {}\nmerge job {}\n",
                 queued->array_job.id, queued->merge_job.id);
      std::fflush(stdout);
    }
    if (!wait_) {
      return status_yes;
    }
    catch_interrupts();
    const bool complete = !queued || wait_for(*queued, request_.database);
    const Ranking ranking = rank(Database::open_to_read(request_.database), {});
    print_ranking(ranking, format_);
    return complete ? status_yes : status_host_failed;
  }

 private:
  std::optional<std::string> config_;
  std::optional<std::string> database_;
  SubmitRequest request_;
  bool wait_ = false;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> submit_command() { return std::make_unique<Submit>(); }

}  // namespace snakeladder
