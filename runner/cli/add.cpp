#include "runner/base/files.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/venue.hpp"
#include "runner/check/feedback.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/config/config_turn.hpp"
#include "runner/submissions/intake.hpp"

namespace snakeladder {
namespace {

// The config keeps the line ends that it has.
SaveConfig saver_of(const Config& config) {
  return [&config](const std::string& text) {
    const std::string saved = read_if_present(config.file.c_str()).value_or("");
    const std::string line_end = mentions(saved, {"\r\n"}) ? "\r\n" : "\n";
    if (text != config.text) {
      write_output(fs::canonical(config.file), joined(split(text, '\n'), line_end) + line_end);
    }
  };
}

class Add final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.texts("PATH", "", "A folder or archive of submissions, or one submission", paths_)
        .required = true;
    parameters.input("--config", "FILE", "By default tournament.toml", config_);
    parameters.text("--name", "NAME", "The one upload of this call is that bot's", request_.name);
    parameters.flag("--check", "Take an upload only if it passes check", request_.check);
    parameters.text("--feedback", "DIR",
                    "Where --check writes its feedback; by default feedback, beside the config",
                    feedback_);
    parameters.flag("--force", "Also take an earlier upload, or one that is not understood",
                    request_.force);
  }

  int run() override {
    if (feedback_ && !request_.check) {
      refuse("--feedback goes with --check");
    }
    request_.paths = {paths_.begin(), paths_.end()};
    catch_interrupts();
    if (request_.check) {
      return add_what_passes();
    }
    const ConfigTurn turn(config_file());
    const Config config = load_tournament(config_, Need::settings);
    enter_submissions(config, request_, saver_of(config));
    return status_yes;
  }

 private:
  fs::path config_file() const { return config_.value_or(default_config_name); }

  Config config_in_turn() const {
    const ConfigTurn turn(config_file());
    return load_tournament(config_, Need::settings);
  }

  // No turn is held during the checks, so that a build that hangs does not hold up other calls.
  int add_what_passes() {
    const Config first = config_in_turn();
    const Venue venue(first, first.default_database(), Venue::Guests::any_bots);
    const BotBuilder builder = venue.builder();
    const fs::path folder = feedback_.value_or(first.folder / feedback_folder);
    FeedbackFolder::make(folder);
    Delivery delivery(first, request_);
    while (true) {
      std::optional<ConfigTurn> turn(config_file());
      const Config config = load_tournament(config_, Need::settings);
      const IntakeOutcome outcome = delivery.enter(config, verdicts_, saver_of(config));
      if (outcome.unchecked.empty()) {
        return give_feedback(outcome, folder);
      }
      turn.reset();
      check(outcome.unchecked, first, builder);
    }
  }

  void check(std::span<const UploadCandidate> candidates, const Config& config,
             const BotBuilder& builder) {
    std::vector<CheckTask> tasks;
    for (const UploadCandidate& candidate : candidates) {
      // The store keeps the build for the bot's matches, but it is no part of its history yet.
      tasks.push_back({candidate.bot.name, nullptr, [&builder, &bot = candidate.bot] {
                         return builder.prepare_in(builder.store(), bot, builder.paths());
                       }});
    }
    const std::vector<CheckedBot> results =
        check_bots(tasks, config, builder.sandbox(), most_workers);
    for (std::size_t at = 0; at < candidates.size(); ++at) {
      const auto& [upload, bot] = candidates[at];
      const std::string feedback = feedback_on(results[at], &bot, config);
      feedback_of_checked_[bot.name] = feedback;
      // Copies of a bot share their files, so the upload must pass for each of them.
      std::string& problems = verdicts_[upload];
      if (problems.empty() && !results[at].findings.problems.empty()) {
        problems = feedback.substr(feedback.find('\n') + 1);
      }
    }
  }

  int give_feedback(const IntakeOutcome& outcome, const fs::path& folder) const {
    const Config config = load_tournament(config_, Need::settings);
    FeedbackFolder files(folder, config);
    bool has_all_passed = outcome.refused.empty();
    for (const auto& [bot, feedback] : outcome.refused) {
      files.write(bot, feedback);
    }
    for (const std::string& name : outcome.taken) {
      const BotSpec* bot = config.find_bot(name);
      if (bot != nullptr && !bot->not_understood.empty()) {
        has_all_passed = false;
        const Findings findings{{"it was not understood: " + bot->not_understood}, {}};
        files.write(name, feedback_on({name, "not understood", findings}, bot, config));
      } else if (feedback_of_checked_.contains(name)) {
        files.write(name, feedback_of_checked_.at(name));
      }
    }
    return has_all_passed ? status_yes : status_no;
  }

  std::vector<std::string> paths_;
  std::optional<std::string> config_;
  std::optional<fs::path> feedback_;
  IntakeRequest request_{{}, PathsHold::one_or_many};
  UploadVerdicts verdicts_;
  std::map<std::string, std::string> feedback_of_checked_;  // The keys are bots.
};

}  // namespace

std::unique_ptr<Subcommand> add_command() { return std::make_unique<Add>(); }

}  // namespace snakeladder
