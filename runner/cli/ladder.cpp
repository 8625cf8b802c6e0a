#include "runner/tournament/ladder.hpp"

#include "runner/cli/shared_options.hpp"
#include "runner/process/interrupts.hpp"

namespace snakeladder {
namespace {

class Ladder final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("CONFIG", "", "By default tournament.toml", config_);
    parameters.text("--db", "FILE", "By default the config's name with .db", database_);
    declare_effort(parameters, effort_, true);
    parameters.format(format_);
  }

  int run() override {
    const Config config = load_tournament(config_);
    catch_interrupts();
    return finish_with_ranking(
        play_ladder(config, database_.value_or(config.default_database()), effort_), format_);
  }

 private:
  std::optional<std::string> config_;
  std::optional<std::string> database_;
  Effort effort_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> ladder_command() { return std::make_unique<Ladder>(); }

}  // namespace snakeladder
