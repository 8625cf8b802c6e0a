#include "runner/csv/places.hpp"

#include "runner/analysis/tournament_label.hpp"
#include "runner/base/strings.hpp"
#include "runner/csv/values.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t most_in_match = 1024;

}  // namespace

void CsvPlaces::find_columns() {
  if (layout_number_ == file_.layout_number()) {
    return;
  }
  layout_number_ = file_.layout_number();
  const CsvLayout& layout = file_.layout();
  // In other files `seed` and `time` may be a player's own, as in tennis or in a race.
  const CsvLayout::Columns seed = layout.spare({"seed"});
  const CsvLayout::Columns seat = layout.spare({"seat"});
  export_columns_.reset();
  if (!seed.empty() && !seat.empty() && layout.has(CsvRole::group) &&
      layout.has(CsvRole::version)) {
    export_columns_ = {seed.front(), seat.front(), layout.spare({"time"}), layout.spare({"cpums"}),
                       layout.spare({"death"})};
  }
  ways_to_tell_apart_.clear();
  if (!export_columns_ && !layout.has(CsvRole::tournament)) {
    for (const std::size_t column :
         layout.spare({"event", "season", "year", "league", "division", "round", "date", "file"})) {
      const std::string header = layout.reference_to(column);
      ways_to_tell_apart_.push_back(
          {"the ids start again with each " + header, {{CsvRole::tournament, header}}});
    }
  }
}

// Only the order of places matters, so a score serves as one with its sign turned.
double CsvPlaces::place() const {
  if (file_.layout().has(CsvRole::score)) {
    const std::string_view text = file_.cell(CsvRole::score);
    const auto points = parse_points(text) ? parse_points(text) : parse_result_word(text);
    if (!points) {
      file_.fail(file_.quote(CsvRole::score) + ", which is neither a number nor DNF or DQ");
    }
    return -*points;
  }
  file_.require({CsvRole::place});
  const auto placed = parse_place(file_.cell(CsvRole::place));
  if (!placed) {
    file_.fail(file_.quote(CsvRole::place) +
               ", which is neither a number, such as 1 for the winner, nor DNF or DQ");
  }
  return *placed;
}

void CsvPlaces::add_row() {
  find_columns();
  file_.require({CsvRole::match, CsvRole::bot});
  const double visits = parse_csv_number(file_.cell(CsvRole::ferret_visits)).value_or(0);
  Row row{.place = place(),
          .ferret_visits = static_cast<std::int32_t>(std::clamp(visits, 0.0, 1e9)),
          .repeats = counts_.repeats(),
          .entrant = names_.entrant(CsvRole::bot, CsvRole::version),
          .scenario = names_.scenario(),
          .has_group = !file_.id(CsvRole::group).empty()};
  SortKey key{.line = file_.line()};
  std::string_view source = file_.cell(CsvRole::tournament);
  // The seed tells matches apart even where two databases have one label.
  std::string_view seed;
  if (export_columns_) {
    seed = file_.cell(export_columns_->seed);
    const std::int64_t seat = parse_integer(file_.cell(export_columns_->seat)).value_or(-1);
    row.seat = static_cast<std::int16_t>(std::clamp<std::int64_t>(seat, -1, most_in_match));
    row.end_time = static_cast<std::uint32_t>(file_.key_of_cells(export_columns_->end_time));
    row.cpu_time = static_cast<std::uint32_t>(file_.key_of_cells(export_columns_->cpu_time));
    for (const std::size_t column : export_columns_->death) {
      const auto death = find_keyword(file_.cell(column), death_names);
      row.forfeited = death && is_forfeit(static_cast<Death>(*death));
      knows_forfeits_ = true;
    }
    if (const std::string_view origin = origin_in_label(source); !origin.empty()) {
      key.copy = csv_key(source);
      source = origin;
    }
  }
  key.match = csv_key('m', source, seed, file_.id(CsvRole::match));
  key.group = row.has_group ? csv_key('g', source, seed, file_.id(CsvRole::group)) : key.match;
  rows_.add(key, row);
}

void CsvPlaces::finish() {
  if (const auto lines = rows_.find_split_match()) {
    file_.fail_at(
        lines->second,
        fmt::format("the match that starts on line {} has more than one group_id", lines->first),
        {{"that column is no group of matches", {{CsvRole::group, ""}}}});
  }
  rows_.sort();
}

void CsvPlaces::for_each_listing(const std::function<void(const Listing&)>& visit) const {
  Listing listing;
  rows_.for_each<Row>([&](const SortKey& key, const Row& row) {
    if (!listing.rows.empty() && (key.match != listing.key.match || key.copy != listing.key.copy)) {
      visit(listing);
      listing.rows.clear();
      listing.lines.clear();
    }
    if (listing.rows.size() == most_in_match) {
      file_.fail_at(key.line, fmt::format("a match may have at most {} bots", most_in_match),
                    ways_to_tell_apart_);
    }
    listing.key = key;
    listing.rows.push_back(row);
    listing.lines.push_back(key.line);
  });
  if (!listing.rows.empty()) {
    visit(listing);
  }
}

bool CsvPlaces::is_self_play(const Listing& listing) {
  const auto size = std::ssize(listing.rows);
  return size > 1 && listing.lines.back() - listing.lines.front() == size - 1 &&
         std::ranges::count(listing.rows, listing.rows.front().entrant, &Row::entrant) == size;
}

void CsvPlaces::refuse_joined(const Listing& listing, std::size_t at,
                              std::string_view cause) const {
  const std::string_view remedy =
      listing.rows[at].seat >= 0
          ? "export each database once, with this release, so that the column tournament differs"
          : "joined files need a tournament column that tells them apart";
  file_.fail_at(
      listing.lines[at],
      fmt::format("{} the match that starts on line {}; {}", cause, listing.lines.front(), remedy),
      ways_to_tell_apart_);
}

void CsvPlaces::require_one_match(const Listing& listing) const {
  const std::vector<Row>& rows = listing.rows;
  // A run of lines with a winner and somebody else is a whole match, and an id must not have two.
  int whole_matches = 0;
  for (std::size_t at = 0, run_start = 0; at < rows.size(); ++at) {
    const Row& row = rows[at];
    for (const Row& earlier : std::span(rows).first(at)) {
      if (earlier.entrant == row.entrant) {
        refuse_joined(listing, at, names_.entrants()[row.entrant].name + " is twice in");
      }
      if (row.seat >= 0 && earlier.seat == row.seat) {
        refuse_joined(listing, at, fmt::format("seat {} is twice in", row.seat));
      }
    }
    if (row.end_time != rows.front().end_time) {
      refuse_joined(listing, at, "this row has another time than");
    }
    if (row.repeats != rows.front().repeats) {
      file_.fail_at(listing.lines[at],
                    fmt::format("the match that starts on line {} has more than one count",
                                listing.lines.front()),
                    {{"every match should count once", {{CsvRole::count, ""}}}});
    }
    if (at + 1 == rows.size() || listing.lines[at + 1] != listing.lines[at] + 1) {
      const auto run = std::span(rows).subspan(run_start, at + 1 - run_start);
      whole_matches += run.size() > 1 && std::ranges::count(run, 1.0, &Row::place) > 0 ? 1 : 0;
      if (whole_matches > 1 && row.seat < 0) {
        refuse_joined(listing, run_start, "another match with a winner of its own has the id of");
      }
      run_start = at + 1;
    }
  }
}

void CsvPlaces::for_each_match(const Results::Visitor& visit) {
  LeftOutRows self_play;
  LeftOutRows copies;
  std::int64_t group = 0;
  std::optional<SortKey> last;
  std::vector<std::uint64_t> playings;
  std::vector<Results::Seat> seats;
  for_each_listing([&](const Listing& listing) {
    if (is_self_play(listing)) {
      self_play.add(listing.lines.front());
      return;
    }
    require_one_match(listing);
    if (!last || last->match != listing.key.match) {
      playings.clear();
    }
    group += !last || last->group != listing.key.group ? 1 : 0;
    last = listing.key;

    // A database and its copy, or two exports of one database, have matches in common.
    if (listing.key.copy != 0) {
      std::uint64_t playing = 0;
      for (const Row& row : listing.rows) {
        playing +=
            static_cast<std::uint64_t>(csv_key(row.seat, row.place, row.end_time, row.cpu_time,
                                               names_.entrants()[row.entrant].version));
      }
      if (std::ranges::count(playings, playing) != 0) {
        copies.add(listing.lines.front());
        return;
      }
      playings.push_back(playing);
    }

    seats.clear();
    for (const Row& row : listing.rows) {
      seats.push_back({{row.entrant, row.place}, row.ferret_visits, row.forfeited});
    }
    const Row& first = listing.rows.front();
    for (std::int32_t repeat = 0; repeat < first.repeats; ++repeat) {
      group += first.has_group ? 0 : 1;
      visit({group, names_.final_scenario(first.scenario), seats});
    }
  });
  if (!has_told_) {
    self_play.tell(file_, "match", "matches", "of a bot against itself");
    copies.tell(file_, "match", "matches", "that another of the joined exports has too");
  }
  has_told_ = true;
}

}  // namespace snakeladder
