#include "runner/bench/bench.hpp"

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/bench/engine_bench.hpp"
#include "runner/cli/subcommand.hpp"

namespace snakeladder {
namespace {

class Benchmark final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.real("--seconds", "N", "About how long each timed run lasts (2)", options_.seconds,
                    0.01, 3600);
    parameters.integer("--repeats", "How often each is measured; the median is shown (3)",
                       options_.repeats, 1, 99);
    parameters.flag("--full",
                    "Add kept starter bots, and the rows that need a million matches: minutes, and "
                    "1 GB in TMPDIR",
                    options_.full);
    parameters.flag("--signature", "Print only the signature of the game's behaviour",
                    only_signature_);
    parameters.flag("--engine", "Time only the engine", only_engine_);
    declare_table_output(parameters, format_);
  }

  int run() override {
    if (only_signature_) {
      print_text(behaviour_signature() + '\n');
    } else if (only_engine_) {
      const EngineSpeed speed = time_engine(32, 400);
      print_table(
          {{{"snake_moves"}, {"ns_per_move"}}, {{speed.snake_moves, speed.nanoseconds_each}}},
          format_);
    } else {
      catch_interrupts();
      print_table(run_benchmarks(options_), format_);
      const std::string line = "signature " + behaviour_signature();
      if (format_ == OutputFormat::table) {
        print_text(line + '\n');
      } else {
        say_text(line);
      }
    }
    return status_yes;
  }

 private:
  BenchOptions options_;
  bool only_signature_ = false;
  bool only_engine_ = false;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> bench_command() { return std::make_unique<Benchmark>(); }

}  // namespace snakeladder
