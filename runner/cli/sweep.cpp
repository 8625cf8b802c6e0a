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
    for (const std::string& doubt : doubts_about_sweep(outcome.rows, request_.objective)) {
      say("note: {}", doubt);
    }
    print_table(sweep_table(outcome.rows, request_.objective, part_name(), format_), format_);
    if (format_ == OutputFormat::table && request_.bots.size() + request_.grid.size() > 1) {
      say_text(outcome.best_candidate);
    }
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

  std::string_view part_name() const {
    if (const Factor* factor = request_.grouping.factor) {
      return factor->name;
    }
    return request_.grouping.by_scenario ? "scenario" : "";
  }

  SweepRequest request_;
  std::optional<std::int64_t> rounds_;
  ExperimentOptions options_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> sweep_command() { return std::make_unique<Sweep>(); }

}  // namespace snakeladder
