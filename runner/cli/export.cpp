#include "runner/cli/subcommand.hpp"
#include "runner/report/result_rows.hpp"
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
    const std::vector<Entrant> entrants = database.entrants();
    const std::string tournament = database_.filename();
    std::vector<Column> columns = result_columns();
    columns.push_back({"tournament"});
    TablePrinter printer(std::move(columns), format_);
    database.for_each_match(Database::Detail::results, [&](const MatchRecord& match) {
      for (std::size_t seat = 0; seat < match.seats.size(); ++seat) {
        Row row = result_row(match, seat, entrants[match.seats[seat].entrant]);
        row.emplace_back(tournament);
        printer.add(std::move(row));
      }
    });
    printer.finish();
    return status_yes;
  }

 private:
  fs::path database_;
  OutputFormat format_ = OutputFormat::csv;
};

}  // namespace

std::unique_ptr<Subcommand> export_command() { return std::make_unique<Export>(); }

}  // namespace snakeladder
