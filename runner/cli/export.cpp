#include <sys/stat.h>
#include <unistd.h>

#include "runner/analysis/result_rows.hpp"
#include "runner/base/progress.hpp"
#include "runner/cli/subcommand.hpp"
#include "storage/database.hpp"

namespace snakeladder {
namespace {

class Export final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("DB", "", "A tournament's database", database_).required = true;
    parameters.format(format_).help = "csv (the default), json or table";
  }

  int run() override {
    const Database database = Database::open_to_read(database_);
    const std::vector<Scenario> scenarios = database.scenarios();
    const std::string tournament = database_.filename();
    std::vector<Column> columns = result_columns();
    columns.insert(
        columns.end(),
        {{"tournament"}, {"scenario"}, {"players"}, {"width"}, {"height"}, {"params"}, {"time"}});
    // Progress would get in the way of a pager, or of the rows themselves.
    std::optional<Progress> progress;
    if (struct stat output{}; fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode)) {
      progress.emplace("exporting", database.count_matches());
    }
    TablePrinter printer(std::move(columns), format_);
    const auto print = [&](std::span<const MatchRecord> matches,
                           std::span<const Entrant> entrants) {
      for (const MatchRecord& match : matches) {
        const Scenario& scenario = scenarios[index(match.scenario)];
        const Value time =
            match.ended_ms > 0 ? Value(describe_utc_time(match.ended_ms / 1000)) : Value();
        for (std::size_t seat = 0; seat < match.seats.size(); ++seat) {
          Row row = result_row(match, seat, entrants[index(match.seats[seat].entrant)]);
          row.insert(row.end(), {tournament, scenario.name, std::int64_t{scenario.players},
                                 std::int64_t{scenario.rules.width},
                                 std::int64_t{scenario.rules.height}, "{}", time});
          printer.add(row);
        }
      }
    };
    // A stretch at a time, so that a slow pipe holds up no runner.
    constexpr int stretch = 4096;
    MatchRange rest{.end = database.last_match_id().value_or(MatchId{}) + 1};
    for (std::vector<MatchId> ids; !(ids = database.match_ids(rest, stretch)).empty();) {
      std::vector<MatchRecord> matches;
      const auto keep = [&](const MatchRecord& match) { matches.push_back(match); };
      database.for_each_match(Database::Detail::results, keep, {rest.first, ids.back() + 1});
      rest.first = ids.back() + 1;
      database.pause_reading([&, entrants = database.entrants()] { print(matches, entrants); });
      if (progress) {
        progress->advance(std::ssize(ids));
      }
    }
    database.pause_reading([&] { printer.finish(); });
    return status_yes;
  }

 private:
  fs::path database_;
  OutputFormat format_ = OutputFormat::csv;
};

}  // namespace

std::unique_ptr<Subcommand> export_command() { return std::make_unique<Export>(); }

}  // namespace snakeladder
