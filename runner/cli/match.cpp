#include "runner/analysis/result_rows.hpp"
#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/bots/named_bots.hpp"
#include "runner/cli/board_options.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/replay/board_view.hpp"

namespace snakeladder {
namespace {

class Match final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters
        .texts("BOT", "", "A name in the config, NAME@VERSION, builtin:NAME or a command", bots_)
        .required = true;
    parameters.text("--config", "FILE", "Gives the board, the limits and bots' names", config_);
    parameters.integer("--seed", "The match's seed (1)", seed_, 0,
                       std::numeric_limits<std::int64_t>::max());
    board_.declare(parameters, false);
    parameters.flag("--watch", "Draw the game", watch_);
    parameters.real("--speed", "N", "Ticks a second when watching (20)", speed_, 0.1, 1e6);
    parameters.text("--log", "DIR", "Keep each bot's input, output and stderr there", log_);
    parameters.format(format_);
  }

  bool takes_bot_commands() const override { return true; }

  int run() override {
    const Config config = configured();
    catch_interrupts();
    const Layers layers = enter_sandbox(config.match.limits, runs_processes(config, bots_));
    NamedBots named(config, bots_, {}, layers);
    const std::vector<Contestant> contestants = named.resolve_all();
    named.announce();

    const Scenario scenario{.players = static_cast<int>(bots_.size()), .rules = config.match.rules};
    ScheduledMatch scheduled{.scenario = &scenario, .seed = Seed{seed_}};
    std::vector<std::string> names;
    std::vector<std::unique_ptr<LogTap>> logs;
    MatchObservers observers;
    for (const Contestant& contestant : contestants) {
      const bool logged = log_ && !contestant.builtin;
      logs.push_back(logged ? std::make_unique<LogTap>(*log_, names.size(), contestant.name, false)
                            : nullptr);
      observers.taps.push_back(logs.back().get());
      scheduled.seats.push_back(&contestant);
      names.push_back(contestant.name);
    }
    BoardView view(names, format_ == OutputFormat::table ? stdout : stderr, speed_);
    if (watch_) {
      observers.watch = [&](const Game& game) { view.show(game); };
    }
    Launcher launcher(named.sandbox(), Purpose::play);
    // So that a kept bot hears `end`, as it does in a tournament.
    IdleBots idle({});
    WorkerContext worker = worker_for_one_match(launcher, names.size());
    worker.idle = &idle;
    MatchResult result = play_match(scheduled.seats, seed_, config.match, worker, observers);
    print(scheduled, record_of(scheduled, std::move(result), config.rank_by, KeepLogs::none));
    return status_yes;
  }

 private:
  Config configured() const {
    Config config = load_config_or_defaults(config_);
    if (bots_.size() > max_seats) {
      refuse("a match has at most {} bots, not {}", max_seats, bots_.size());
    }
    board_.apply_to_one(config, 1);
    if (const std::string why =
            why_board_is_too_small(config.match.rules, static_cast<int>(bots_.size()));
        !why.empty()) {
      refuse("{}", why);
    }
    return config;
  }

  void print(const ScheduledMatch& scheduled, const MatchRecord& record) const {
    for (const ForfeitRecord& forfeit : record.forfeits) {
      say("forfeit of {}", describe_forfeit(scheduled.seats[forfeit.seat]->name, forfeit));
    }
    Table table{result_columns()};
    for (Seat seat = 0; seat < scheduled.seats.size(); ++seat) {
      const Contestant& bot = *scheduled.seats[seat];
      table.rows.push_back(result_row(record, seat, {{}, bot.name, bot.version}));
    }
    if (format_ == OutputFormat::table) {
      // The ids and the seed are the same in every row, and would make the lines too long.
      constexpr int same_in_all = 4;
      table.columns.erase(table.columns.begin(), table.columns.begin() + same_in_all);
      for (Row& row : table.rows) {
        row.erase(row.begin(), row.begin() + same_in_all);
      }
    }
    print_table(table, format_);
    Table metrics{
        {{"bot"}, {"name"}, {"count"}, {"mean", -5}, {"min", -5}, {"max", -5}, {"last", -5}}};
    for (const MetricRecord& one : record.metrics) {
      metrics.rows.push_back({scheduled.seats[one.seat]->name, one.name, one.count, one.mean,
                              one.min, one.max, one.last});
    }
    if (format_ == OutputFormat::table && !metrics.rows.empty()) {
      print_text("\n");
      print_table(metrics, format_);
    }
  }

  std::vector<std::string> bots_;
  std::optional<std::string> config_;
  std::int64_t seed_ = 1;  // not the config's, which is a secret
  BoardOptions board_;
  bool watch_ = false;
  double speed_ = 20;
  std::optional<fs::path> log_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> match_command() { return std::make_unique<Match>(); }

}  // namespace snakeladder
