#include "runner/base/files.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/config/config_turn.hpp"
#include "runner/submissions/intake.hpp"

namespace snakeladder {
namespace {

class Add final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.texts("PATH", "", "A folder or archive of submissions, or one submission", paths_)
        .required = true;
    parameters.input("--config", "FILE", "By default tournament.toml", config_);
    parameters.flag("--force", "Also put back an upload that a later one has replaced", force_);
  }

  int run() override {
    catch_interrupts();
    const ConfigTurn turn(config_.value_or(default_config_name));
    const Config config = load_tournament(config_, Need::settings);
    // The config keeps the line ends that it has.
    const std::string saved = read_if_present(config.file.c_str()).value_or("");
    const auto save = [&](const std::string& text) {
      const std::string line_end = mentions(saved, {"\r\n"}) ? "\r\n" : "\n";
      if (text != config.text) {
        write_output(fs::canonical(config.file), joined(split(text, '\n'), line_end) + line_end);
      }
    };
    enter_submissions(config, {{paths_.begin(), paths_.end()}, PathsHold::one_or_many, force_},
                      save);
    return status_yes;
  }

 private:
  std::vector<std::string> paths_;
  std::optional<std::string> config_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> add_command() { return std::make_unique<Add>(); }

}  // namespace snakeladder
