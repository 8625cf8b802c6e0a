#include <sys/stat.h>
#include <unistd.h>

#include "runner/analysis/positions.hpp"
#include "runner/analysis/result_rows.hpp"
#include "runner/analysis/results.hpp"
#include "runner/analysis/ticks.hpp"
#include "runner/analysis/tournament_label.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/cli/subcommand.hpp"

namespace snakeladder {
namespace {

class Export final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_database(parameters, database_);
    declare_scenarios(parameters, scenarios_);
    parameters.flag("--positions", "A line of JSON for each move, with the board that was seen",
                    positions_);
    parameters.flag("--ticks", "A row for each living snake and tick", ticks_);
    parameters.integer("--every", "With --ticks or --positions: only every Nth tick", every_, 1,
                       max_ticks_limit);
    parameters.integer("--match", "Only this match, whether it counts or not", match_, 0, id_limit)
        .value = "ID";
    parameters.text("--bot", "NAME", "Only this bot's rows or moves", bot_);
    parameters.flag("--all",
                    "Also the matches of earlier contests and of removed scenarios, and the "
                    "positions of the bot's earlier versions",
                    all_);
    declare_exclude(parameters, excluded_);
    declare_table_output(parameters, format_, "csv (the default), json or table");
  }

  int run() override {
    require_fitting_options();
    const Database database = Database::open_to_read(database_);
    Results results = results_in(database, std::nullopt);
    for (const std::string& note : results.notes) {
      say("note: {}", note);
    }
    counted_ = results.counting;
    wanted_bots_ = bot_ ? results.find_entrants(*bot_) : Entrants();
    exported_ = matches_to_export(std::move(results));
    if (match_) {
      require_rows_of(database, database.match(*match_));
    } else if (positions_ && bot_ && !all_) {
      keep_current_version(*bot_, database.entrants());
    }
    if (positions_) {
      print_replays(database, PositionPrinter(database, every_.value_or(1)));
    } else if (ticks_) {
      print_replays(database,
                    TickPrinter(database, format_.value_or(OutputFormat::csv), every_.value_or(1)));
    } else {
      print_results(database);
    }
    return status_yes;
  }

 private:
  // A runner may add to these between two stretches of matches.
  struct Names {
    explicit Names(const Database& database) : entrants(database.entrants()) {
      for (const Call& call : database.calls()) {
        machines[call.id] = call.machine_name();
      }
    }

    Value machine_of(const MatchRecord& match) const {
      const auto found = machines.find(match.call);
      return found != machines.end() ? text_or_missing(found->second) : Value();
    }

    std::vector<Entrant> entrants;
    std::map<CallId, std::string> machines;
  };
  using Print = std::function<void(const MatchRecord&, SeatSet, const Names&)>;

  bool plays_replays() const { return positions_ || ticks_; }

  void require_fitting_options() const {
    if (positions_ && ticks_) {
      refuse("give either --ticks or --positions");
    }
    if (positions_ && format_.value_or(OutputFormat::json) != OutputFormat::json) {
      refuse("--positions are written only as JSON");
    }
    if (every_ && !plays_replays()) {
      refuse("--every needs --ticks or --positions");
    }
  }

  // Whoever names a match expects its rows, so an empty answer would hide a mistake.
  void require_rows_of(const Database& database, const MatchRecord& match) const {
    if (!exported_.counts(match)) {
      refuse("--scenario or --exclude leaves out match {}", number(match.id));
    }
    if (wanted_seats(match) == 0) {
      refuse("{} did not play in match {}", bot_.value_or(""), number(match.id));
    }
    if (plays_replays()) {
      require_replay(database, match);
    }
  }

  Counting matches_to_export(Results results) const {
    Counting& counting = results.counting;
    if (match_) {
      counting = Counting();
    } else if (all_) {
      counting = {.entrants_left_out = counting.entrants_left_out};
    }
    // A disqualified bot that is asked for by name has its rows, for an appeal, even those of a
    // contest that was played again without it.
    for (const EntrantId bot : wanted_bots_) {
      if (counting.leaves_out(bot)) {
        counting.entrants_left_out.erase(bot);
        counting.ranges = Counting().ranges;
      }
    }
    return results.counting_for(scenarios_, excluded_);
  }

  // The moves of several versions are not one policy to learn from.
  void keep_current_version(const std::string& word, std::span<const Entrant> entrants) {
    const Entrant& current = entrants[index(wanted_bots_.front())];
    const bool names_version = word != current.name && word.find('@') != std::string::npos;
    if (names_version || wanted_bots_.size() == 1) {
      return;
    }
    say("note: these are the moves of {}'s current version{}{}; --all adds {}", current.name,
        current.version.empty() ? "" : " ", current.version,
        counted(std::ssize(wanted_bots_) - 1, "other version"));
    wanted_bots_.resize(1);
  }

  // Gives the number of matches to read at a time. Their replays should fit in about a MiB.
  int stretch_for(std::span<const Scenario> scenarios) const {
    constexpr std::int64_t moves_in_a_mib = 4 << 20;
    std::int64_t stretch = 4096;
    for (const Scenario& scenario : scenarios) {
      const std::int64_t most_moves = std::int64_t{scenario.players} * scenario.rules.max_ticks;
      stretch = std::min(stretch, moves_in_a_mib / most_moves);
    }
    return plays_replays() ? static_cast<int>(std::max<std::int64_t>(stretch, 64)) : 4096;
  }

  // Reads a stretch of matches at a time and prints between the reads, so that a slow pipe holds up
  // no runner.
  void for_each_match(const Database& database, const Print& print) const {
    // Progress would get in the way of a pager, or of the rows themselves.
    std::optional<Progress> progress;
    if (struct stat output{}; fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode)) {
      progress.emplace("exporting", database.count_matches());
    }
    const auto advance = [&](std::int64_t matches) {
      if (progress) {
        progress->advance(matches);
      }
    };
    // A runner may add a scenario meanwhile.
    const std::vector<Scenario> scenarios = database.scenarios();
    const int stretch = stretch_for(scenarios);
    MatchRange rest{match_.value_or(MatchId{}),
                    match_.value_or(database.last_match_id().value_or(MatchId{})) + 1};
    while (true) {
      const std::vector<MatchId> ids = database.match_ids(rest, stretch);
      if (ids.empty()) {
        return;
      }
      std::vector<MatchRecord> matches;
      const auto keep = [&](const MatchRecord& match) {
        if (exported_.counts(match) && index(match.scenario) < scenarios.size()) {
          matches.push_back(match);
        }
      };
      database.for_each_match(plays_replays() ? Database::Detail::replays : Database::Detail::ends,
                              keep, {rest.first, ids.back() + 1});
      rest.first = ids.back() + 1;
      database.pause_reading([&, names = Names(database)] {
        for (const MatchRecord& match : matches) {
          if (const SeatSet seats = wanted_seats(match); seats != 0) {
            print(match, seats, names);
          }
          advance(1);
        }
      });
      advance(std::ssize(ids) - std::ssize(matches));
    }
  }

  SeatSet wanted_seats(const MatchRecord& match) const {
    SeatSet seats = 0;
    for (Seat seat = 0; seat < match.seats.size(); ++seat) {
      if (!bot_ || std::ranges::count(wanted_bots_, match.seats[seat].entrant) != 0) {
        seats |= seat_bit(seat);
      }
    }
    return seats;
  }

  template <typename Printer>
  void print_replays(const Database& database, Printer printer) const {
    std::int64_t without_replay = 0;
    for_each_match(database, [&](const MatchRecord& match, SeatSet seats, const Names& names) {
      if (is_pruned(match)) {
        ++without_replay;
        return;
      }
      try {
        printer.print(match, seats, names.entrants);
      } catch (const std::invalid_argument& why) {
        database.refuse_damaged(fmt::format("match {} ({})", number(match.id), why.what()));
      }
    });
    database.pause_reading([&] { printer.finish(); });
    if (without_replay > 0) {
      say("note: left out {} whose replays were pruned",
          counted(without_replay, "match", "matches"));
    }
  }

  void print_results(const Database& database) const {
    const std::vector<Scenario> scenarios = database.scenarios();
    const std::string tournament = tournament_label(database);
    std::vector<Column> columns = result_columns();
    columns.push_back({"tournament"});
    std::ranges::copy(condition_columns(), std::back_inserter(columns));
    columns.insert(columns.end(), {{"time"}, {"match_hash"}, {"counted"}, {"machine"}});
    std::ranges::copy(last_result_columns(), std::back_inserter(columns));
    const OutputFormat format = format_.value_or(OutputFormat::csv);
    TablePrinter printer(std::move(columns), format);
    for_each_match(database, [&](const MatchRecord& match, SeatSet seats, const Names& names) {
      const Scenario& scenario = scenarios[index(match.scenario)];
      const Value time =
          match.ended_ms > 0 ? Value(describe_utc_time(match.ended_ms / 1000)) : Value();
      const std::string hash = match_hash(match, names.entrants);
      while (seats != 0) {
        const Seat seat = pop_seat(seats);
        const Entrant& entrant = names.entrants[index(match.seats[seat].entrant)];
        const auto trial = std::ranges::find(match.trial_params, seat, &SeatText::seat);
        Row row = result_row(match, seat, entrant);
        row.emplace_back(tournament);
        append_conditions(row, scenario,
                          trial != match.trial_params.end() ? trial->text : entrant.params, format);
        row.insert(row.end(), {time, hash, counted_.counts(match), names.machine_of(match)});
        const SeatEnd& end = match.seats[seat].end;
        const Entrant* killer =
            end.killer ? &names.entrants[index(match.seats[*end.killer].entrant)] : nullptr;
        append_last_results(row, end, killer, scenario.rules);
        printer.add(row);
      }
    });
    database.pause_reading([&] { printer.finish(); });
  }

  fs::path database_;
  ScenarioChoice scenarios_;
  std::optional<std::string> bot_;
  std::optional<MatchId> match_;
  std::optional<int> every_;
  bool positions_ = false;
  bool ticks_ = false;
  bool all_ = false;
  std::optional<OutputFormat> format_;
  Counting counted_;  // the matches that the ranking counts
  Counting exported_;
  Entrants wanted_bots_;
  std::vector<std::string> excluded_;
};

}  // namespace

std::unique_ptr<Subcommand> export_command() { return std::make_unique<Export>(); }

}  // namespace snakeladder
