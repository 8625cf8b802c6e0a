#include "runner/cluster/discard.hpp"

#include "runner/cli/shared_options.hpp"
#include "runner/config/config.hpp"
#include "runner/sandbox/this_machine.hpp"

namespace snakeladder {
namespace {

class Discard final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_database(parameters, database_);
    parameters
        .text("--machine", "NAME", "A machine such as lab/lab1, or lab for all its hosts", machine_)
        .required = true;
  }

  int run() override {
    discard_machine(database_, machine_ == local_machine ? host_name() : machine_);
    return status_yes;
  }

 private:
  fs::path database_;
  std::string machine_;
};

}  // namespace

std::unique_ptr<Subcommand> discard_command() { return std::make_unique<Discard>(); }

}  // namespace snakeladder
