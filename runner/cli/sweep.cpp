#include "runner/tournament/sweep.hpp"

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/cli/experiment_options.hpp"
#include "runner/cli/shared_options.hpp"

namespace snakeladder {
namespace {

SweptParam parse_swept(std::string_view given) {
  const std::size_t equals = given.find('=');
  SweptParam param{folded(given.substr(0, equals))};
  for (const std::string_view value :
       split(equals != std::string_view::npos ? given.substr(equals + 1) : "", ',')) {
    param.values.emplace_back(trimmed(value));
  }
  if (param.values.empty()) {
    refuse("\"{}\" is not NAME=VALUE,VALUE, as in depth=2,3,4", given);
  }
  return param;
}

class Sweep final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.texts("BOT", "", "The candidates; gains are over the first", request_.bots)
        .required = true;
    parameters
        .add("--vary", "NAME=V,V", "Try each bot with each of these values of a parameter",
             [this](const std::string& given) { request_.grid.push_back(parse_swept(given)); })
        .repeats = true;
    parameters.integer("--rounds", "How often each opponent is met; by default the config's",
                       rounds_, 1, id_limit);
    declare_objective(parameters, request_.objective);
    options_.declare(parameters, "An opponent; by default the config's other bots");
    options_.board.declare(parameters, true);
    options_.board.declare_players(parameters, "Snakes at each table");
    declare_grouping(parameters, request_.grouping);
    declare_table_output(parameters, format_);
  }

  bool takes_bot_commands() const override { return true; }

  int run() override {
    Config config = load_config_or_defaults(options_.config_file);
    options_.board.apply(config);
    require_opponents_at_every_table(config);
    request_.rounds = rounds_.value_or(config.rounds);
    if (options_.opponents.empty()) {
      options_.opponents = others_in(config);
    }
    request_.opponents = options_.opponents;
    request_.require_playable(config);
    const auto named = options_.prepare_bots(config, request_.bots);
    const SweepOutcome outcome =
        play_sweep({sweep_kind, config, options_.database, options_.limits}, *named, request_);
    say("database: {}", outcome.database.string());
    say_doubts(outcome.rows);
    print(outcome.rows);
    return interrupt_arrived() ? interrupted_status : status_yes;
  }

 private:
  std::vector<std::string> others_in(const Config& config) const {
    std::vector<std::string> others;
    for (const BotSpec& bot : config.bots) {
      others.push_back(bot.name);
    }
    for (const std::string& word : request_.bots) {
      std::erase(others, name_in_word(config, word));
    }
    if (others.empty()) {
      refuse("there are no other bots in the config to play against; name some with --against");
    }
    return others;
  }

  void say_doubts(std::span<const SweepRow> rows) const {
    const auto is_lopsided = [](const SweepRow& row) {
      return std::abs(row.figures.score - 0.5) > 0.47;
    };
    const auto has_forfeited = [](const SweepRow& row) {
      return row.figures.forfeits.first.total() > 0;
    };
    if (request_.objective == Objective::score || request_.objective == Objective::win) {
      if (std::ranges::all_of(rows, is_lopsided)) {
        say("note: these opponents win or lose nearly every match, so they tell the candidates "
            "apart badly; name closer ones with --against");
      }
    } else if (request_.objective != Objective::survival &&
               std::ranges::any_of(rows, has_forfeited)) {
      say("note: a forfeit cuts a match short, which can flatter the margin of a candidate that "
          "would have fallen behind; see the column forfeits");
    }
  }

  Row row_of(const SweepRow& candidate) const {
    const auto& [bot, version, params, part, figures] = candidate;
    const std::optional<Gain>& gain = figures.gain;
    return {bot,
            JsonObject{params_json(params)},
            figures.matches,
            figures.score,
            gain ? Value(gain->size) : Value(),
            gain ? Value(gain->error) : Value(),
            part,
            gain ? text_or_missing(name(gain->bound)) : Value(),
            figures.forfeits.first.total(),
            figures.forfeits.opponents.total(),
            version,
            is_margin(request_.objective) ? Value(figures.margin) : Value(),
            std::string(name(request_.objective)),
            std::string(unit_of(request_.objective))};
  }

  static void show_digits_of_errors(Table& table, std::span<const SweepRow> rows) {
    double largest_error = 0;
    for (const SweepRow& row : rows) {
      largest_error = std::max(largest_error, row.figures.gain.value_or(Gain()).error);
    }
    for (const char* column : {"gain", "gain_error", "margin"}) {
      table.columns[column_named(table, column)].decimals =
          largest_error > 0 ? decimals_for_margin(largest_error) : 3;
    }
  }

  // The names show what was varied, and a bound takes the place of a gain and its error.
  void shorten_for_people(Table& table, std::span<const SweepRow> rows) const {
    bool has_forfeits = false;
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const SweepScheduler::Figures& figures = rows[at].figures;
      has_forfeits = has_forfeits || figures.forfeits.all().total() > 0;
      if (figures.gain && figures.gain->bound != Bound::none) {
        table.rows[at][column_named(table, "gain")] = describe(advantage_in_elo(*figures.gain));
        table.rows[at][column_named(table, "gain_error")] = Value();
      }
    }
    for (const char* column : {"params", "bound", "version", "objective"}) {
      erase_column(table, column);
    }
    if (is_margin(request_.objective)) {
      show_digits_of_errors(table, rows);
    } else {
      erase_column(table, "margin");
      erase_column(table, "unit");
    }
    if (!has_forfeits) {
      erase_column(table, "forfeits");
      erase_column(table, "opponent_forfeits");
    }
  }

  void print(std::span<const SweepRow> rows) const {
    Table table{{{"bot"},
                 {"params"},
                 {"matches"},
                 {"score", 3},
                 {"gain"},
                 {"gain_error"},
                 {"scenario"},
                 {"bound"},
                 {"forfeits"},
                 {"opponent_forfeits"},
                 {"version"},
                 {"margin"},
                 {"objective"},
                 {"unit"}}};
    for (const SweepRow& row : rows) {
      table.rows.push_back(row_of(row));
    }
    if (const Factor* factor = request_.grouping.factor) {
      table.columns[column_named(table, "scenario")].name = factor->name;
    } else if (!request_.grouping.by_scenario) {
      erase_column(table, "scenario");
    }
    if (format_ == OutputFormat::table) {
      shorten_for_people(table, rows);
    }
    print_table(table, format_);
  }

  SweepRequest request_;
  std::optional<std::int64_t> rounds_;
  ExperimentOptions options_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> sweep_command() { return std::make_unique<Sweep>(); }

}  // namespace snakeladder
