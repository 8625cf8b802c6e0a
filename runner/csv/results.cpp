// A file is read in three steps. CsvFile finds a header, and CsvLayout gives its columns their
// roles. CsvPlaces or CsvGames then reads the rows under that header into a RowSorter. At the end,
// the sorted rows are put together into matches.
#include "runner/csv/results.hpp"

#include "runner/base/progress.hpp"
#include "runner/csv/games.hpp"
#include "runner/csv/places.hpp"

namespace snakeladder {
namespace {

// Joined files may have rows of both kinds.
struct CsvContents {
  CsvContents(const fs::path& path, const CsvOptions& options) : file(path, options) {}

  CsvFile file;
  CsvNames names{file};
  CsvPlaces places{file, names};
  CsvGames games{file, names};
};

}  // namespace

Results results_in_csv(const fs::path& file, const CsvOptions& options) {
  const Progress progress("reading " + file.string());
  const auto csv = std::make_shared<CsvContents>(file, options);
  std::int64_t counted_games = 0;
  while (csv->file.next_header()) {
    CsvCounts counts(csv->file, counted_games);
    if (csv->file.layout().kind == CsvLayout::Kind::row_for_each_bot) {
      csv->places.read_rows(counts);
    } else {
      csv->games.read_rows(counts);
    }
  }
  csv->places.finish();
  csv->games.finish();
  csv->names.finish();
  const auto for_each_match = [csv](const Results::Visitor& visit) {
    csv->places.for_each_match(visit);
    csv->games.for_each_match(visit);
  };
  return {.source = file,
          .registry = {.entrants = csv->names.entrants()},
          .for_each_match = for_each_match,
          .scenarios = csv->names.scenarios(),
          .knows_forfeits = csv->places.knows_forfeits()};
}

}  // namespace snakeladder
