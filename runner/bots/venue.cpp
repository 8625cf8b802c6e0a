#include "runner/bots/venue.hpp"

#include "runner/base/interrupts.hpp"

namespace snakeladder {
namespace {

// From here on Ctrl-C must end the bots and builds before it ends the program.
Layers prepare_to_run_bots(const Config& config, bool any_is_a_process) {
  catch_interrupts();
  return enter_sandbox(config.match.limits, any_is_a_process);
}

}  // namespace

Venue::Venue(const Config& config, fs::path database, Guests guests)
    : config_(config),
      database_(std::move(database)),
      layers_(prepare_to_run_bots(config_,
                                  guests == Guests::any_bots || runs_processes(config_.bots))) {}

Venue::Venue(const Config& config, fs::path database, std::vector<std::string> words)
    : config_(config),
      database_(std::move(database)),
      words_(std::move(words)),
      layers_(prepare_to_run_bots(config_, runs_processes(config_, words_))) {}

}  // namespace snakeladder
