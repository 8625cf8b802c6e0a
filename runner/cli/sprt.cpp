#include "runner/tournament/sprt.hpp"

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/unicode.hpp"
#include "runner/cli/experiment_options.hpp"
#include "runner/cli/shared_options.hpp"

namespace snakeladder {
namespace {

std::string listed(std::span<const std::int64_t> numbers, std::string_view separator) {
  std::vector<std::string> words;
  for (const std::int64_t number : numbers) {
    words.push_back(std::to_string(number));
  }
  return joined(words, separator);
}

class Sprt final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("NEW", "", "The bot that may be stronger", bots_[0]).required = true;
    parameters
        .text("OLD", "", "The bot to compare with, such as NAME@prev or NAME@git/main", bots_[1])
        .required = true;
    parameters.real("--elo0", "ELO", "H0: NEW is stronger by this much at most (0)",
                    hypotheses_.elo0, -2000, 2000);
    parameters.real("--elo1", "ELO", "H1: NEW is stronger by this much at least (20)",
                    hypotheses_.elo1, -2000, 2000);
    parameters.real("--alpha", "P", "The chance of accepting H1 wrongly (0.05)", hypotheses_.alpha,
                    1e-9, 0.499);
    parameters.real("--beta", "P", "The chance of accepting H0 wrongly (0.05)", hypotheses_.beta,
                    1e-9, 0.499);
    options_.declare(parameters, "Both meet this opponent, instead of each other");
    options_.board.declare_players(
        parameters, "Snakes at each table (2); copies of OLD or the opponents fill it");
    options_.board.declare(parameters, false);
    declare_table_output(parameters, format_);
  }

  bool takes_bot_commands() const override { return true; }

  int run() override {
    if (hypotheses_.elo0 >= hypotheses_.elo1) {
      refuse("--elo0 {} must be below --elo1 {}", hypotheses_.elo0, hypotheses_.elo1);
    }
    Config config = load_config_or_defaults(options_.config_file);
    if (!options_.board.chooses_table() &&
        (config.most_players() > 2 || !config.named_scenarios.empty())) {
      say("note: this tests duels on the top-level board, though the config has {}; --players or "
          "--scenario tests that",
          config.named_scenarios.empty() ? fmt::format("players = {}", config.players)
                                         : "scenarios");
    }
    options_.board.apply_to_one(config, 2);
    require_opponents_at_every_table(config);
    const auto named = options_.prepare_bots(config, {bots_.begin(), bots_.end()});
    const auto [outcome, database] =
        play_sprt({sprt_kind, config, options_.database, options_.limits}, *named, hypotheses_);
    print(outcome, database);
    if (outcome.verdict == Verdict::undecided) {
      return interrupt_arrived() ? interrupted_status : status_undecided;
    }
    return outcome.verdict == Verdict::h1 ? status_yes : status_no;
  }

 private:
  void print(const SprtTally& outcome, const fs::path& database) const {
    std::vector<std::int64_t> losses(outcome.losses.size());
    std::ranges::transform(outcome.losses, losses.begin(), [](MatchId id) { return number(id); });
    const std::string verdict(verdict_names[static_cast<std::size_t>(outcome.verdict)]);
    const auto counts = outcome.counts ? std::span<const std::int64_t>(*outcome.counts)
                                       : std::span<const std::int64_t>();
    std::string where = fmt::format("database: {}", database.string());
    if (!losses.empty()) {
      where += fmt::format("\nfirst lost matches: {}\nwatch one: snakeladder replay {} {}",
                           listed(losses, ", "), shell_quoted(database.string()), losses.front());
    }
    if (format_ == OutputFormat::table) {
      print_text(printable_lines(
          fmt::format("{}\n{}\n", joined(verdict_lines(outcome, hypotheses_), "\n"), where)));
      return;
    }

    say_text(where);
    const Advantage& advantage = outcome.advantage;
    Table table = empty_record();
    add_field(table, "verdict", verdict);
    add_field(table, "llr", outcome.log_likelihood_ratio);
    add_field(table, "lower_bound", hypotheses_.lower_bound());
    add_field(table, "upper_bound", hypotheses_.upper_bound());
    add_field(table, "elo", advantage.elo);
    add_field(table, "error", advantage.error);
    add_field(table, "los", advantage.likelihood_of_superiority);
    add_field(table, "matches", outcome.matches);
    add_field(table, "database", database.string());
    if (format_ == OutputFormat::json) {
      add_field(table, "counts", JsonObject{fmt::format("[{}]", listed(counts, ", "))});
      add_field(table, "losses", JsonObject{fmt::format("[{}]", listed(losses, ", "))});
    } else {
      add_field(table, "counts", listed(counts, " "));
    }
    add_field(table, "bound", text_or_missing(name(advantage.bound)));
    add_field(table, "forfeits", outcome.forfeits.all().total());
    add_field(table, "new_forfeits", outcome.forfeits.first.total());
    add_field(table, "old_forfeits", outcome.forfeits.second.total());
    add_field(table, "new_version", outcome.new_bot.version);
    add_field(table, "old_version", outcome.old_bot.version);
    print_record(table, format_);
  }

  std::array<std::string, 2> bots_;
  ExperimentOptions options_;
  Hypotheses hypotheses_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> sprt_command() { return std::make_unique<Sprt>(); }

}  // namespace snakeladder
