#include "runner/tournament/ladder.hpp"

#include "runner/base/console.hpp"
#include "runner/bots/venue.hpp"
#include "runner/cli/estimate_options.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/tournament/last_good.hpp"
#include "runner/tournament/open_tournament.hpp"
#include "runner/tournament/seed.hpp"

namespace snakeladder {
namespace {

class Ladder final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_tournament(parameters, "By default tournament.toml", config_, database_);
    declare_run_limits(parameters, limits_);
    parameters.real("--until-error", "ELO", "Stop when no playing bot's error is larger", error_,
                    0.01, 1e5);
    parameters.integer("--top", "Play for the best N, and stop when 95% sure of them", top_, 1,
                       most_listed_bots);
    parameters.real("--within", "ELO", "With --top: the lead of another bot that is let pass (20)",
                    within_, 0, 1e5);
    parameters.flag("--stay",
                    "At the goal, wait for a bot to change, and play until it holds again", stays_);
    estimate_.declare(parameters);
    declare_table_output(parameters, format_);
  }

  int run() override {
    estimate_.require_sense();
    Config config = load_tournament(config_);
    LadderRequest request{database_.value_or(config.default_database()), limits_, goal_for(config),
                          stays_};
    if (estimate_.is_wanted) {
      limits_.require_machines_in(config);
      take_seed_from(request.file, config);
      return print_estimate(config, request);
    }
    put_time_on_every_line();
    request.limits.choose_machines_of(config);
    // A process may join at any time, so the sandbox is needed even if all are built in now.
    const Venue venue(config, request.file, Venue::Guests::any_bots);
    settle_seed(config, request.file);
    const BotBuilder builder = venue.builder();
    const LadderOutcome outcome = play_ladder(config, builder, request);
    const int status = finish_with_ranking(outcome.database, format_);
    return status == status_yes && !outcome.goal_is_met ? status_undecided : status;
  }

 private:
  int print_estimate(const Config& config, const LadderRequest& request) const {
    if (!request.goal.is_set() && !limits_.time && !limits_.matches) {
      refuse("this ladder has no end to estimate; give --top, --until-error, --for or --matches");
    }
    const BotBuilder builder = Venue(config, request.file, Venue::Guests::bots_of_config).builder();
    BotBuilder::Field field = build_for_preview(config, builder);
    LastGoodVersions(config, request.file).fall_back(field, builder);
    require_ready_bots(config.most_players(), field);
    for (const auto& [name, failure] : field.broken) {
      warn_of_broken(name, field, "is left out");
    }
    const Preview preview(config, request.file, std::move(field.ready));
    return estimate_.print(
        forecast_ladder({preview, builder.sandbox(), limits_, estimate_.cores}, request.goal),
        format_);
  }

  Goal goal_for(const Config& config) const {
    if (within_ && !top_) {
      refuse("--within goes with --top");
    }
    if ((top_ || error_) && config.most_players() < 2) {
      refuse("{}: with players = 1 bots never meet, so no goal can be met", config.file.string());
    }
    if (stays_ && !top_ && !error_) {
      refuse("--stay needs a goal to wait at: give --top or --until-error");
    }
    // A bot that is not understood may still play, with its last good version.
    const std::int64_t contenders = std::ranges::count_if(
        config.all_bots(),
        [](const BotSpec& bot) { return bot.disqualified.empty() && !bot.reference; });
    if (top_ >= std::size_t(contenders)) {
      refuse(
          "--top {} leaves nobody out: {} has {}{}", top_.value_or(0), config.file.string(),
          counted(contenders, "bot"),
          std::ranges::any_of(config.bots, &BotSpec::reference) ? " besides its references" : "");
    }
    Goal goal{error_};
    if (top_) {
      goal.best = {*top_, within_.value_or(BestBots().within)};
    }
    return goal;
  }

  std::optional<double> error_;
  std::optional<std::size_t> top_;
  std::optional<double> within_;
  bool stays_ = false;
  std::optional<std::string> config_;
  std::optional<std::string> database_;
  RunLimits limits_;
  EstimateOptions estimate_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> ladder_command() { return std::make_unique<Ladder>(); }

}  // namespace snakeladder
