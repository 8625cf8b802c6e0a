#include "runner/remote/worker.hpp"

#include "runner/base/cores.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/config/config.hpp"

namespace snakeladder {
namespace {

class Worker final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.integer("-j,--jobs", "Matches at once; by default one for each core", slots_, 1,
                       most_workers);
    parameters.text("--cache", "DIR", "Where bots are built and kept; by default under ~/.cache",
                    cache_);
  }

  int run() override {
    work_for_runner(slots_, cache_);
    return status_yes;
  }

 private:
  int slots_ = default_workers();
  std::optional<fs::path> cache_;
};

}  // namespace

std::unique_ptr<Subcommand> worker_command() { return std::make_unique<Worker>(); }

}  // namespace snakeladder
