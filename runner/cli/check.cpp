#include <algorithm>
#include <cstdio>
#include <set>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/json.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/bots/venue.hpp"
#include "runner/check/bot_check.hpp"
#include "runner/check/position_check.hpp"
#include "runner/cli/subcommand.hpp"

namespace snakeladder {
namespace {

struct CheckedBot {
  std::string text() const {
    std::string text = fmt::format("{}: {}\n", bot,
                                   status == "problems" || status == "broken"
                                       ? counted(std::ssize(findings.problems), "problem")
                                       : status);
    for (const std::string& problem : findings.problems) {
      text += fmt::format("  ! {}\n", problem);
    }
    for (const std::string& remark : findings.remarks) {
      text += fmt::format("  - {}\n", remark);
    }
    return printable_lines(text);
  }

  std::string bot;
  std::string status{};
  Findings findings{};
};

// Feedback goes to a bot's author, who knows its files by their own names. So this removes the
// store's STORE/versions/HASH/files/ and the config's folder from paths.
std::string without_own_paths(std::string text, const Config& config) {
  const std::string versions = (config.store() / "versions/").string();
  for (std::size_t at = text.find(versions); at != std::string::npos;
       at = text.find(versions, at)) {
    const std::size_t end = text.find_first_not_of("0123456789abcdef", at + versions.size());
    text.erase(at, end - at + (text.compare(end, 7, "/files/") == 0 ? 7 : 1));
  }
  replace_everywhere(text, "; the log is build.log", "");
  if (config.folder != "/") {
    replace_everywhere(text, (config.folder / "").string(), "");
  }
  return text;
}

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
    parameters.text("BOT", "", "A name in the config, or a command; by default all of the config's",
                    bot_);
    parameters.input("--config", "FILE", "Gives the board, the limits and bots' names", config_);
    parameters.text("-o,--output", "DIR", "Write a file of feedback for each bot there", output_);
    parameters.input("--positions", "FILE", "Only see whether it moves as these positions demand",
                     positions_);
    declare_format(parameters, format_);
  }

  bool takes_bot_commands() const override { return true; }

  int run() override {
    const Config config = load_config_or_defaults(config_);
    if (positions_) {
      return check_positions(*positions_, config);
    }
    std::vector<std::string> words;
    for (const BotSpec& spec : config.all_bots()) {
      words.push_back(spec.name);
    }
    if (bot_) {
      words = {*bot_};
    } else if (words.empty()) {
      refuse("name a bot to check, or a config that has some");
    }
    if (output_) {
      std::error_code error;
      fs::create_directories(*output_, error);
      if (!fs::is_directory(*output_)) {
        refuse("{} is no folder, and cannot be made one: {}", output_->string(), error.message());
      }
    }
    NamedBots named = named_bots(config, words);
    std::vector<CheckedBot> verdicts;
    for (const std::string& word : words) {
      const CheckedBot& verdict = verdicts.emplace_back(examine(word, config, named));
      if (format_ == OutputFormat::table) {
        print_text(verdict.text());
        std::fflush(stdout);
      }
      if (output_) {
        write_output(*output_ / file_for(verdict.bot), without_own_paths(verdict.text(), config));
      }
    }
    sum_up(verdicts);
    return std::ranges::all_of(verdicts,
                               [](const CheckedBot& one) { return one.findings.problems.empty(); })
               ? status_yes
               : status_no;
  }

 private:
  static NamedBots named_bots(const Config& config, const std::vector<std::string>& words) {
    const fs::path database = config.file.empty() ? "" : config.default_database();
    return Venue(config, database, words).named_bots();
  }

  int check_positions(const fs::path& file, const Config& config) const {
    if (!bot_) {
      refuse("--positions needs the BOT that is to move");
    }
    if (output_) {
      refuse("-o writes a folder of feedback, and does not go with --positions");
    }
    const std::vector<PositionTest> tests = read_position_tests(file, config.match.rules);
    NamedBots named = named_bots(config, {*bot_});
    const Contestant bot = named.resolve_all().front();
    const std::vector<PositionAnswer> answers =
        answer_positions(tests, bot, config.match, named.sandbox());
    if (format_ == OutputFormat::table) {
      print_failed_positions(*bot_, tests, answers);
    } else {
      print_table(table_of_positions(tests, answers), format_);
    }
    return std::ranges::all_of(answers, &PositionAnswer::ok) ? status_yes : status_no;
  }

  static CheckedBot examine(const std::string& word, const Config& config, NamedBots& named) {
    const BotSpec* spec = config.find_bot(word);
    CheckedBot verdict{spec != nullptr ? spec->name : word};
    if (spec != nullptr && !spec->disqualified.empty()) {
      return {verdict.bot, "disqualified", {{}, {spec->disqualified}}};
    }
    try {
      const Progress progress("checking " + word);
      verdict.findings = check_bot(named.resolve(word), config, named.sandbox());
      verdict.status = verdict.findings.problems.empty() ? "ok" : "problems";
    } catch (const BrokenBot& error) {
      verdict.findings.problems.emplace_back(error.what());
      verdict.status = spec != nullptr && spec->is_sidelined() ? "not understood" : "broken";
    }
    return verdict;
  }

  // Gives each bot a file name of its own, even where upper and lower case are the same.
  std::string file_for(std::string bot) {
    std::ranges::replace(bot, '/', '_');
    bot = (bot.starts_with('.') ? "_" : "") + std::string(cut_to_width(printable(bot), 60));
    std::string name = bot;
    for (int number = 2; files_.contains(folded(name)); ++number) {
      name = fmt::format("{}-{}", bot, number);
    }
    files_.insert(folded(name));
    return name + ".txt";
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
    for (const auto& [bot, status, findings] : verdicts) {
      table.rows.push_back(
          {bot, status == "ok", status, listed(findings.problems), listed(findings.remarks)});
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

  std::optional<std::string> bot_;
  std::optional<std::string> config_;
  std::optional<fs::path> output_;
  std::optional<fs::path> positions_;
  OutputFormat format_ = OutputFormat::table;
  std::set<std::string> files_;
};

}  // namespace

std::unique_ptr<Subcommand> check_command() { return std::make_unique<Check>(); }

}  // namespace snakeladder
