#include <algorithm>
#include <cstdio>

#include "runner/base/console.hpp"
#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/bots/old_names.hpp"
#include "runner/bots/upload_records.hpp"
#include "runner/bots/venue.hpp"
#include "runner/check/feedback.hpp"
#include "runner/check/position_check.hpp"
#include "runner/cli/subcommand.hpp"

namespace snakeladder {
namespace {

void print_failed_positions(std::string_view bot, std::span<const PositionTest> tests,
                            std::span<const PositionAnswer> answers) {
  std::string text = fmt::format(
      "{}: {} of {} ok\n", bot, with_commas(std::ranges::count(answers, true, &PositionAnswer::ok)),
      counted(std::ssize(tests), "position"));
  for (std::size_t at = 0; at < tests.size(); ++at) {
    const PositionTest& test = tests[at];
    const PositionAnswer& answer = answers[at];
    if (answer.ok) {
      continue;
    }
    text += fmt::format("  ! line {}{}: ", test.line,
                        test.name.empty() ? "" : " (" + printable(test.name) + ")");
    if (answer.command) {
      text += fmt::format("it moved {}{}{}\n", letter(*answer.command),
                          test.allow ? "; allow is " + json_string(*test.allow) : "",
                          test.avoid ? "; avoid is " + json_string(*test.avoid) : "");
    } else {
      text += fmt::format("it forfeited: {}{}\n", answer.forfeit, quoted_tail(answer.last_errors));
    }
  }
  const auto has_moved = [](const PositionAnswer& answer) { return answer.command.has_value(); };
  if (std::ranges::none_of(answers, has_moved)) {
    text += "It never moved. Without --positions, `check` says why, and how to mend that.\n";
  }
  print_text(printable_lines(text));
}

Table table_of_positions(std::span<const PositionTest> tests,
                         std::span<const PositionAnswer> answers) {
  Table table{{{"line"}, {"move"}, {"ok"}, {"name"}, {"forfeit"}}};
  for (std::size_t at = 0; at < tests.size(); ++at) {
    const PositionAnswer& answer = answers[at];
    const Value move = answer.command ? Value(std::string(1, letter(*answer.command))) : Value();
    table.rows.push_back({tests[at].line, move, answer.ok, text_or_missing(tests[at].name),
                          text_or_missing(answer.forfeit)});
  }
  return table;
}

class Check final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.texts("BOT", "",
                     "A name in the config, or a command; by default all of the config's", bots_);
    parameters.input("--config", "FILE", "Gives the board, the limits and bots' names", config_);
    parameters.text(
        "-o,--output", "DIR",
        "Write a file of feedback for each bot there. With --positions, the file for the result",
        output_);
    parameters.integer("-j,--jobs", "Bots at once; by default, and at most, one for each core",
                       jobs_, 1, most_workers);
    parameters.input("--positions", "FILE", "Only see whether it moves as these positions demand",
                     positions_);
    declare_format(parameters, format_);
  }

  bool takes_bot_commands() const override { return true; }

  std::optional<fs::path> table_file() const override {
    return positions_ ? output_ : std::nullopt;
  }

  int run() override {
    const Config config = load_config_or_defaults(config_);
    if (positions_) {
      return check_positions(*positions_, config);
    }
    const std::vector<std::string> words = words_to_check(config);
    std::optional<FeedbackFolder> feedback;
    if (output_) {
      feedback.emplace(*output_, config);
    }
    const auto show = [&](const CheckedBot& checked) {
      const BotSpec* spec = find_bot_by_any_name(config, checked.bot);
      const std::string refusal = spec != nullptr ? UploadRecords(config).refusal_of(*spec) : "";
      if (format_ == OutputFormat::table) {
        print_text(
            checked.text() +
            (refusal.empty() ? "" : "  - its latest upload was refused, as its feedback says\n"));
        std::fflush(stdout);
      }
      if (feedback) {
        feedback->write(checked.bot, after_refusal(refusal, feedback_on(checked, spec, config)));
      }
    };
    const std::vector<CheckedBot> verdicts = check_words(words, config, show);
    sum_up(verdicts);
    return std::ranges::all_of(verdicts,
                               [](const CheckedBot& one) { return one.all_problems().empty(); })
               ? status_yes
               : status_no;
  }

 private:
  // An author must not take the check for one of the upload that was refused.
  static std::string after_refusal(const std::string& refusal, const std::string& check) {
    if (refusal.empty()) {
      return check;
    }
    const bool has_earlier = refusal.substr(0, refusal.find('\n')).ends_with("plays on");
    return fmt::format("{}\nWhat follows is about {}.\n{}", refusal,
                       has_earlier ? "the earlier upload" : "the bot as it is entered now", check);
  }

  static fs::path database_of(const Config& config) {
    return config.file.empty() ? "" : config.default_database();
  }

  std::vector<std::string> words_to_check(const Config& config) const {
    if (!bots_.empty()) {
      return bots_;
    }
    std::vector<std::string> words;
    for (const BotSpec& spec : config.all_bots()) {
      words.push_back(spec.name);
    }
    if (words.empty()) {
      refuse("name a bot to check, or a config that has some");
    }
    return words;
  }

  std::vector<CheckedBot> check_words(const std::vector<std::string>& words, const Config& config,
                                      const std::function<void(const CheckedBot&)>& show) const {
    const Venue venue(config, database_of(config), words);
    std::vector<CheckTask> tasks;
    for (const std::string& word : words) {
      const BotSpec* spec = find_bot_by_any_name(config, word);
      tasks.push_back({spec != nullptr ? spec->name : word, spec, {}});
    }
    if (std::ranges::count(tasks, nullptr, &CheckTask::spec) == 0) {
      const BotBuilder builder = venue.builder();
      for (CheckTask& task : tasks) {
        task.prepare = [&builder, spec = task.spec] {
          return builder.prepare(*spec, builder.paths());
        };
      }
      return check_bots(tasks, config, builder.sandbox(), jobs_, show);
    }
    NamedBots named = venue.named_bots();
    for (CheckTask& task : tasks) {
      task.prepare = resolve_now(task.bot, named);
    }
    return check_bots(tasks, config, named.sandbox(), jobs_, show);
  }

  // Only one thread may resolve words, and a word that means nothing must be refused before any
  // check. The function that is returned gives the bot, or throws why it is broken.
  std::function<Contestant()> resolve_now(const std::string& word, NamedBots& named) const {
    try {
      return [bot = named.resolve(word)] { return bot; };
    } catch (const BrokenBot&) {
      return [error = std::current_exception()]() -> Contestant { std::rethrow_exception(error); };
    } catch (const std::invalid_argument& error) {
      refuse("{}{}", error.what(),
             bots_.size() > 1 ? ". A bot's command goes in quotes, as one argument" : "");
    }
  }

  int check_positions(const fs::path& file, const Config& config) const {
    if (bots_.size() != 1) {
      refuse("--positions needs the BOT that is to move, and no other");
    }
    const std::vector<PositionTest> tests = read_position_tests(file, config.match.rules);
    NamedBots named = Venue(config, database_of(config), bots_).named_bots();
    const Contestant bot = named.resolve_all().front();
    const std::vector<PositionAnswer> answers =
        answer_positions(tests, bot, config.match, named.sandbox());
    if (format_ == OutputFormat::table) {
      print_failed_positions(bots_.front(), tests, answers);
    } else {
      print_table(table_of_positions(tests, answers), format_);
    }
    return std::ranges::all_of(answers, &PositionAnswer::ok) ? status_yes : status_no;
  }

  void sum_up(std::span<const CheckedBot> verdicts) const {
    std::vector parts{fmt::format("{} of {} ok",
                                  std::ranges::count(verdicts, "ok", &CheckedBot::status),
                                  counted(std::ssize(verdicts), "bot"))};
    for (const char* status : {"problems", "broken", "not understood", "disqualified"}) {
      std::vector<std::string_view> bots;
      for (const CheckedBot& verdict : verdicts) {
        if (verdict.status == status) {
          bots.emplace_back(verdict.bot);
        }
      }
      if (!bots.empty()) {
        parts.push_back(fmt::format("  {} ({}): {}", status, bots.size(), joined(bots)));
      }
    }
    const std::string summary = printable_lines(joined(parts, "\n"));
    if (format_ == OutputFormat::table) {
      return print_text(verdicts.size() > 1 ? '\n' + summary + '\n' : "");
    }
    Table table{{{"bot"}, {"ok"}, {"status"}, {"problems"}, {"remarks"}}};
    for (const CheckedBot& one : verdicts) {
      table.rows.push_back({one.bot, one.status == "ok", one.status, listed(one.all_problems()),
                            listed(one.findings.remarks)});
    }
    print_table(table, format_);
    say_text(summary);
  }

  Value listed(std::vector<std::string> lines) const {
    const bool is_json = format_ == OutputFormat::json;
    for (std::string& line : lines) {
      line = is_json ? json_text(line) : printable_lines(line);
    }
    return is_json ? Value(JsonObject{'[' + joined(lines) + ']'}) : Value(joined(lines, "\n"));
  }

  std::vector<std::string> bots_;
  std::size_t jobs_ = most_workers;
  std::optional<std::string> config_;
  std::optional<fs::path> output_;
  std::optional<fs::path> positions_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> check_command() { return std::make_unique<Check>(); }

}  // namespace snakeladder
