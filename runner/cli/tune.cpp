#include "runner/tournament/tune.hpp"

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/cli/board_options.hpp"
#include "runner/cli/shared_options.hpp"

namespace snakeladder {
namespace {

ParamRange parse_range(std::string_view given) {
  const std::size_t equals = given.find('=');
  const std::size_t dots = given.find("..", equals);
  if (dots == std::string_view::npos) {
    refuse("\"{}\" is not NAME=LOW..HIGH, as in depth=2..8 or near=0.0..1.0", given);
  }
  const std::string name = folded(given.substr(0, equals));
  const std::string_view low = trimmed(given.substr(equals + 1, dots - equals - 1));
  const std::string_view high = trimmed(given.substr(dots + 2));
  if (folded(low) == "false" && folded(high) == "true") {
    return {name, 0, 1, ParamRange::Kind::boolean};
  }
  ParamRange range{name, parse_number(low).value_or(NAN), parse_number(high).value_or(NAN),
                   parse_integer(low) && parse_integer(high) ? ParamRange::Kind::integer
                                                             : ParamRange::Kind::decimal};
  // 0...1 could end at 1 or at .1.
  if (!(range.low < range.high && range.low >= -1e15 && range.high <= 1e15) ||
      high.starts_with('.')) {
    refuse("\"{}\" needs two numbers within 1e15, the lower first, or false..true", given);
  }
  return range;
}

class Tune final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("BOT", "", "The search starts from its values", bot_).required = true;
    Parameters::Parameter& vary = parameters.add(
        "--vary", "NAME=LOW..HIGH", "A parameter and its range: whole numbers if both ends are",
        [this](const std::string& given) { add_range(parse_range(given)); });
    vary.repeats = vary.required = true;
    parameters.integer("--budget", "Matches, of which the last eleventh measures the result (4400)",
                       budget_, 1, 100'000'000);
    parameters.texts("--against", "BOT", "An opponent; by default it plays itself", against_);
    parameters.text("--config", "FILE", "Gives the boards, the limits and bots' names", config_);
    parameters.text("--db", "FILE", "By default a file for this search in the store", database_);
    declare_run_limits(parameters, limits_);
    board_.declare(parameters, true);
    board_.declare_players(parameters, "At each table");
    parameters.format(format_);
  }

  bool takes_bot_commands() const override { return true; }

  int run() override {
    Config config = load_config_or_defaults(config_);
    board_.apply(config);
    require_opponents_at_every_table(config);
    std::vector words{bot_};
    words.insert(words.end(), against_.begin(), against_.end());
    catch_interrupts();
    const Layers layers = enter_sandbox(config.match.limits, runs_processes(config, words));
    NamedBots named(config, words, database_, layers);
    const TuneOutcome outcome =
        play_tune({tune_kind, config, database_, limits_}, named, ranges_, budget_);
    say("database: {}", outcome.database.string());
    format_ == OutputFormat::table ? print_for_people(outcome) : print_for_programs(outcome);
    if (outcome.is_done && std::ranges::none_of(outcome.effects, &Effects::Effect::mattered)) {
      say("note: no parameter was shown to matter, so these values may be luck. Does the bot read "
          "them, and play without forfeits? A larger --budget shows smaller effects");
    }
    if (outcome.is_done) {
      return status_yes;
    }
    say("the budget is not played yet; the same command goes on from here");
    return interrupt_arrived() ? interrupted_status : status_undecided;
  }

 private:
  void add_range(ParamRange range) {
    constexpr std::size_t most_ranges = 50;
    if (std::ranges::count(ranges_, range.name, &ParamRange::name) != 0) {
      refuse("{} is given twice", range.name);
    }
    if (ranges_.size() == most_ranges) {
      refuse("at most {} parameters can be tuned at once", most_ranges);
    }
    ranges_.push_back(std::move(range));
  }

  Table effects_in(const TuneOutcome& outcome) const {
    Table table{{{"parameter"}, {"start"}, {"value"}, {"effect", 0}, {"p", 4}, {"mattered"}}};
    for (std::size_t at = 0; at < ranges_.size(); ++at) {
      const std::string& name = ranges_[at].name;
      const Effects::Effect& effect = outcome.effects[at];
      table.rows.push_back({name, JsonObject{outcome.start.at(name).text},
                            JsonObject{outcome.params.at(name).text}, effect.elo, effect.chance,
                            effect.mattered()});
    }
    return table;
  }

  void print_for_people(const TuneOutcome& outcome) const {
    print_table(effects_in(outcome), format_);
    std::string gain = "not measured yet";
    if (overlaid(outcome.start, outcome.params) == outcome.start) {
      gain = "none, since the values are those that it started with";
    } else if (const auto& measured = outcome.gain) {
      gain = fmt::format("{:.1f} +- {:.1f} Elo over the start, on fresh seeds{}", measured->elo,
                         measured->error,
                         measured->elo > measured->error ? "" : ": not shown to be better");
    }
    print_text(printable_lines(fmt::format("\ngain after {}: {}\nparams = {}\n",
                                           counted(outcome.matches, "match", "matches"), gain,
                                           params_toml(outcome.params))));
  }

  void print_for_programs(const TuneOutcome& outcome) const {
    const Table table{{{"params"}, {"elo"}, {"error"}, {"matches"}, {"database"}},
                      {{JsonObject{params_json(outcome.params)},
                        outcome.gain ? Value(outcome.gain->elo) : Value(),
                        outcome.gain ? Value(outcome.gain->error) : Value(), outcome.matches,
                        outcome.database.string()}}};
    if (format_ == OutputFormat::csv) {
      print_table(table, format_);
      return;
    }
    const Table effects = effects_in(outcome);
    std::vector<std::string> objects;
    for (const Row& row : effects.rows) {
      objects.push_back(json_object(effects.columns, row));
    }
    print_text(fmt::format("{{{}, \"parameters\": [{}]}}\n",
                           joined(json_members(table.columns, table.rows.front())),
                           joined(objects)));
  }

  std::string bot_;
  std::vector<ParamRange> ranges_;
  std::int64_t budget_ = 4400;
  std::vector<std::string> against_;
  std::optional<std::string> config_;
  fs::path database_;
  RunLimits limits_;
  BoardOptions board_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> tune_command() { return std::make_unique<Tune>(); }

}  // namespace snakeladder
