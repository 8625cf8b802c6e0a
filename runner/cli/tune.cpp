#include "runner/tournament/tune.hpp"

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/cli/experiment_options.hpp"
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
  // Three dots are refused, because 0...1 could end at 1 or at .1.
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
    parameters.integer("--budget",
                       "Matches, with those stored; the last eleventh measures the result (4400)",
                       request_.budget, 1, TuneRequest::most_budget);
    declare_objective(parameters, request_.objective);
    options_.declare(parameters, "An opponent; by default it plays itself");
    options_.board.declare(parameters, true);
    options_.board.declare_players(parameters, "Snakes at each table");
    declare_table_output(parameters, format_);
  }

  bool takes_bot_commands() const override { return true; }

  int run() override {
    Config config = load_config_or_defaults(options_.config_file);
    options_.board.apply(config);
    require_opponents_at_every_table(config);
    const auto named = options_.prepare_bots(config, {bot_});
    const TunedBot tuned =
        play_tune({tune_kind, config, options_.database, options_.limits}, *named, request_);
    say("database: {}", tuned.database.string());
    if (format_ == OutputFormat::table) {
      print_for_people(tuned);
    } else {
      print_for_programs(tuned);
    }
    if (tuned.outcome.is_done) {
      for (const std::string& doubt : tuned.outcome.doubts()) {
        say("note: {}", doubt);
      }
      return status_yes;
    }
    say("{}", unplayed_budget);
    return interrupt_arrived() ? interrupted_status : status_undecided;
  }

 private:
  void add_range(ParamRange range) {
    constexpr std::size_t most_ranges = 50;
    if (std::ranges::count(request_.ranges, range.name, &ParamRange::name) != 0) {
      refuse("{} is given twice", range.name);
    }
    if (request_.ranges.size() == most_ranges) {
      refuse("at most {} parameters can be tuned at once", most_ranges);
    }
    request_.ranges.push_back(std::move(range));
  }

  static void print_for_people(const TunedBot& tuned) {
    const TuneOutcome& outcome = tuned.outcome;
    print_table(outcome.effects_table(OutputFormat::table), OutputFormat::table);
    std::vector lines{fmt::format("gain after {}: {}", counted(outcome.matches, "match", "matches"),
                                  describe(outcome.gain, outcome.request.objective))};
    std::ranges::move(outcome.remarks_on_gain(), std::back_inserter(lines));
    if (outcome.gain.verdict != TuneGain::Verdict::worse) {
      lines.push_back("params = " + params_toml(tuned.params));
    }
    print_text(printable_lines(fmt::format("\n{}\n", joined(lines, "\n"))));
  }

  void print_for_programs(const TunedBot& tuned) const {
    const TuneOutcome& outcome = tuned.outcome;
    const auto& [verdict, gain, forfeits] = outcome.gain;
    const bool is_measured = verdict != TuneGain::Verdict::unmeasured;
    const bool is_in_elo = is_measured && !is_margin(request_.objective);
    std::vector<std::string> at_edge;
    for (const ParamRange& range : outcome.ranges_at_edge()) {
      at_edge.push_back(range.name);
    }
    Table table = empty_record();
    add_field(table, "params", JsonObject{params_json(tuned.params)});
    add_field(table, "elo", is_in_elo ? Value(gain.size) : Value());
    add_field(table, "error", is_in_elo ? Value(gain.error) : Value());
    add_field(table, "matches", outcome.matches);
    add_field(table, "database", tuned.database.string());
    if (format_ == OutputFormat::json) {
      const Table effects = outcome.effects_table(format_);
      std::vector<std::string> objects;
      for (const Row& row : effects.rows) {
        objects.push_back(json_object(effects.columns, row));
      }
      add_field(table, "parameters", JsonObject{'[' + joined(objects) + ']'});
    }
    add_field(table, "verdict",
              std::string(TuneGain::verdict_names[static_cast<std::size_t>(verdict)]));
    add_field(table, "bound", text_or_missing(name(gain.bound)));
    add_field(table, "at_edge", text_or_missing(joined(at_edge, " ")));
    add_field(table, "forfeits", outcome.forfeits_in_search.total() + forfeits.all().total());
    add_field(table, "value_forfeits", forfeits.first.total());
    add_field(table, "start_forfeits", forfeits.second.total());
    add_field(table, "version", tuned.version);
    add_field(table, "gain", is_measured ? Value(gain.size) : Value());
    add_field(table, "gain_error", is_measured ? Value(gain.error) : Value());
    add_field(table, "objective", std::string(name(request_.objective)));
    add_field(table, "unit", std::string(unit_of(request_.objective)));
    print_record(table, format_);
  }

  std::string bot_;
  TuneRequest request_{.budget = 4400};
  ExperimentOptions options_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> tune_command() { return std::make_unique<Tune>(); }

}  // namespace snakeladder
