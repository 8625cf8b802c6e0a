#include "runner/cli/subcommand.hpp"
#include "runner/process/interrupts.hpp"
#include "runner/store/lineup.hpp"
#include "runner/text/unicode.hpp"
#include "runner/workbench/examination.hpp"

namespace snakeladder {
namespace {

class Check final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("BOT", "", "A name in the config, or a command; by default all of the config's",
                    bot_);
    parameters.text("--config", "FILE", "Gives the board, the limits and bots' names", config_);
  }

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
    Lineup lineup(config, words, config.file.empty() ? "" : config.default_database(), false);
    bool all_well = true;
    for (const std::string& word : words) {
      Findings findings;
      try {
        findings = examine(lineup.resolve(word), config, lineup.sandbox());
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
