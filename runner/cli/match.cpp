#include "engine/board_fields.hpp"
#include "runner/analysis/result_rows.hpp"
#include "runner/base/console.hpp"
#include "runner/bots/venue.hpp"
#include "runner/cli/board_options.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/match/lone_worker.hpp"
#include "runner/positions/position_file.hpp"
#include "runner/replay/board_view.hpp"
#include "runner/replay/seat_names.hpp"

namespace snakeladder {
namespace {

// Flags may repeat the settings that a position has, but not change them.
void require_same_rules(const Rules& of_position, const Rules& asked_for) {
  std::vector<int> asked;
  for_each_board_field(asked_for, [&](const BoardField&, int value) { asked.push_back(value); });
  std::size_t at = 0;
  for_each_board_field(of_position, [&]<typename Number>(const BoardField& field, Number value) {
    const auto other = static_cast<Number>(asked[at++]);
    if (value != other) {
      refuse("the position has {} = {}, but the options ask for {}; change one of the two",
             field.name, value, other);
    }
  });
}

class Match final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters
        .texts("BOT", "", "A name in the config, NAME@VERSION, builtin:NAME or a command", bots_)
        .required = true;
    parameters.input("--config", "FILE", "Gives the board, the limits and bots' names", config_);
    parameters.integer("--seed", "The match's seed (1)", seed_, 0,
                       std::numeric_limits<std::int64_t>::max());
    parameters.input("--from", "FILE", "Play on from the position in this file", from_);
    board_.declare(parameters, false);
    parameters.flag("--watch", "Draw the game", watch_);
    parameters.real("--speed", "N", "Ticks a second when watching (20)", speed_, 0.1, 1e6);
    parameters.text("--log", "DIR", "Keep each bot's input, output and stderr there", log_);
    declare_table_output(parameters, format_);
  }

  bool takes_bot_commands() const override { return true; }

  int run() override {
    if (bots_.size() > max_seats) {
      refuse("a match has at most {} bots, not {}", max_seats, bots_.size());
    }
    Config config = load_config_or_defaults(config_);
    Game game = from_ ? game_from_file(*from_, config) : new_game(config);
    config.match.rules = game.rules();
    NamedBots named = Venue(config, {}, bots_).named_bots();
    const std::vector<Contestant> contestants = named.resolve_all();
    named.announce();

    const Scenario scenario{.name = config.scenarios().front().name,
                            .players = static_cast<int>(bots_.size()),
                            .rules = config.match.rules};
    ScheduledMatch scheduled{.scenario = &scenario, .seed = Seed{seed_}};
    std::vector<Entrant> entrants;
    std::vector<std::unique_ptr<LogTap>> logs;
    MatchObservers observers;
    for (const Contestant& bot : contestants) {
      const bool logged = log_ && !bot.builtin && game.is_alive(entrants.size());
      logs.push_back(logged ? std::make_unique<LogTap>(*log_, entrants.size(), bot.name, false)
                            : nullptr);
      observers.taps.push_back(logs.back().get());
      scheduled.seats.push_back(&bot);
      entrants.push_back(
          {.name = bot.name, .version = bot.version, .params = params_json(bot.options.params)});
    }
    const std::vector<std::string> names = seat_names(entrants);
    const bool prints_for_people = format_ == OutputFormat::table && !table_file();
    BoardView view(names, prints_for_people ? stdout : stderr, speed_);
    if (watch_) {
      observers.watch = [&](const Game& now) { view.show(now); };
    }
    Launcher launcher(named.sandbox(), Purpose::play);
    LoneWorker worker(launcher, entrants.size());
    const MatchRecord record = record_of(
        scheduled, worker.play_on(std::move(game), scheduled.seats, seed_, config.match, observers),
        config.rank_by, KeepLogs::none);

    for (const ForfeitRecord& forfeit : record.forfeits) {
      say("forfeit of {}", describe_forfeit(names[forfeit.seat], forfeit));
    }
    if (format_ == OutputFormat::table) {
      print_for_people(record, entrants);
    } else {
      print_for_programs(record, entrants, scenario);
    }
    return status_yes;
  }

 private:
  Game new_game(Config& config) const {
    board_.apply_to_one(config, 1);
    if (const std::string why =
            why_board_is_too_small(config.match.rules, static_cast<int>(bots_.size()));
        !why.empty()) {
      refuse("{}", why);
    }
    return Game::start(config.match.rules, bots_.size(), seed_);
  }

  Game game_from_file(const fs::path& file, Config& config) const {
    if (board_.chooses_table()) {
      board_.apply_to_one(config, 1);
    } else {
      config.named_scenarios.clear();
      board_.apply_time_limit(config);
    }
    std::optional<Game> game;
    for_each_object(file, [&](const nlohmann::ordered_json& object, std::int64_t /*line*/) {
      if (game) {
        refuse("this is a second position, and --from takes only one");
      }
      const State state = state_in(object, board_.changed(config.match.rules));
      require_same_rules(state.rules,
                         board_.chooses_table() ? config.match.rules : board_.changed(state.rules));
      game.emplace(state, Random(seed_));
      require_unfinished(*game);
      if (game->seats() != bots_.size()) {
        refuse("the position has {}, so name {}, not {}{}",
               counted(std::int64_t(game->seats()), "seat"),
               counted(std::int64_t(game->seats()), "bot"), bots_.size(),
               std::cmp_less(std::popcount(game->alive()), game->seats())
                   ? "; a dead seat's bot is not started"
                   : "");
      }
    });
    if (!game) {
      refuse("{} holds no position", file.string());
    }
    return std::move(*game);
  }

  static Table results_of(const MatchRecord& record, std::span<const Entrant> entrants) {
    Table table{result_columns()};
    for (Seat seat = 0; seat < entrants.size(); ++seat) {
      table.rows.push_back(result_row(record, seat, entrants[seat]));
    }
    return table;
  }

  void print_for_programs(const MatchRecord& record, std::span<const Entrant> entrants,
                          const Scenario& scenario) const {
    Table table = results_of(record, entrants);
    std::ranges::copy(condition_columns(), std::back_inserter(table.columns));
    std::ranges::copy(last_result_columns(), std::back_inserter(table.columns));
    for (Seat seat = 0; seat < entrants.size(); ++seat) {
      append_conditions(table.rows[seat], scenario, entrants[seat].params, format_);
      const SeatEnd& end = record.seats[seat].end;
      append_last_results(table.rows[seat], end, end.killer ? &entrants[*end.killer] : nullptr,
                          scenario.rules);
    }
    print_table(table, format_);
  }

  void print_for_people(const MatchRecord& record, std::span<const Entrant> entrants) const {
    Table table = results_of(record, entrants);
    // These are the same in every row, and would make the lines too long.
    for (const char* column : {"match_id", "group_id", "round", "seed"}) {
      erase_column(table, column);
    }
    print_table(table, format_);

    const std::vector<std::string> names = seat_names(entrants);
    Table metrics{
        {{"bot"}, {"name"}, {"count"}, {"mean", -5}, {"min", -5}, {"max", -5}, {"last", -5}}};
    for (const MetricRecord& one : record.metrics) {
      metrics.rows.push_back(
          {names[one.seat], one.name, one.count, one.mean, one.min, one.max, one.last});
    }
    if (!metrics.rows.empty()) {
      print_text("\n");
      print_table(metrics, format_);
    }
  }

  std::vector<std::string> bots_;
  std::optional<std::string> config_;
  std::int64_t seed_ = 1;  // The config's seed is not used, because it is a secret.
  std::optional<fs::path> from_;
  BoardOptions board_;
  bool watch_ = false;
  double speed_ = 20;
  std::optional<fs::path> log_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> match_command() { return std::make_unique<Match>(); }

}  // namespace snakeladder
