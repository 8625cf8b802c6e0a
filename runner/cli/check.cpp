#include "runner/base/interrupts.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/unicode.hpp"
#include "runner/bots/named_bots.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/diagnose/bot_check.hpp"

namespace snakeladder {
namespace {

class Check final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("BOT", "", "A name in the config, or a command; by default all of the config's",
                    bot_);
    parameters.text("--config", "FILE", "Gives the board, the limits and bots' names", config_);
  }

  bool takes_bot_commands() const override { return true; }

  int run() override {
    const Config config = load_config_or_defaults(config_);
    std::vector<std::string> words;
    for (const BotSpec& spec : config.bots) {
      words.push_back(spec.name);
    }
    if (bot_) {
      words = {*bot_};
    } else if (words.empty()) {
      refuse("name a bot to check, or a config that has some");
    }
    catch_interrupts();
    const Layers layers = enter_sandbox(config.match.limits, runs_processes(config, words));
    NamedBots named(config, words, config.file.empty() ? "" : config.default_database(), layers,
                    false);
    bool all_well = true;
    for (const std::string& word : words) {
      Findings findings;
      try {
        const Progress progress("checking " + word);
        findings = check_bot(named.resolve(word), config, named.sandbox());
      } catch (const BrokenBot& error) {
        findings.problems.emplace_back(error.what());
      }
      all_well = all_well && findings.problems.empty();
      std::string text = fmt::format(
          "{}: {}\n", word,
          findings.problems.empty() ? "ok" : counted(std::ssize(findings.problems), "problem"));
      for (const auto* lines : {&findings.problems, &findings.remarks}) {
        for (const std::string& line : *lines) {
          text += fmt::format("  {} {}\n", lines == &findings.problems ? '!' : '-', line);
        }
      }
      print_text(printable_lines(text));
      std::fflush(stdout);
    }
    return all_well ? status_yes : status_no;
  }

 private:
  std::optional<std::string> bot_;
  std::optional<std::string> config_;
};

}  // namespace

std::unique_ptr<Subcommand> check_command() { return std::make_unique<Check>(); }

}  // namespace snakeladder
