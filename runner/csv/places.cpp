#include "runner/csv/places.hpp"

#include "runner/base/strings.hpp"
#include "runner/csv/values.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t most_in_match = 1024;

// The columns that only `export` writes. In other files these are all missing, since there `seed`
// and `time` may be a player's own, as in tennis or in a race.
struct ExportColumns {
  explicit ExportColumns(const CsvLayout& layout) {
    const bool is_export = layout.has(CsvRole::group) && layout.has(CsvRole::version) &&
                           !layout.spare({"seat"}).empty() &&
                           !layout.spare({"seed", "matchhash"}).empty();
    const auto find = [&](std::string_view word) {
      const CsvColumns found = layout.spare({word});
      return is_export && !found.empty() ? found.front() : no_csv_column;
    };
    seed = find("seed");
    seat = find("seat");
    time = find("time");
    death = find("death");
    match_hash = find("matchhash");
  }

  std::size_t seed;
  std::size_t seat;
  std::size_t time;
  std::size_t death;
  std::size_t match_hash;
};

CsvRemedies ways_to_tell_matches_apart(const CsvLayout& layout) {
  CsvRemedies remedies;
  for (const std::size_t column :
       layout.spare({"event", "season", "year", "league", "division", "round", "date", "file"})) {
    const std::string header = layout.reference_to(column);
    remedies.push_back(
        {"the ids start again with each " + header, {{CsvRole::tournament, header}}});
  }
  return remedies;
}

}  // namespace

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

void CsvPlaces::read_rows(CsvCounts& counts) {
  const CsvLayout& layout = file_.layout();
  const ExportColumns exported(layout);
  knows_forfeits_ = knows_forfeits_ || exported.death != no_csv_column;
  const bool ids_may_restart = exported.seat == no_csv_column && !layout.has(CsvRole::tournament);
  ways_to_tell_apart_ = ids_may_restart ? ways_to_tell_matches_apart(layout) : CsvRemedies();
  const CsvColumns seats = layout.spare({"seat"});
  const std::size_t seat_column = seats.empty() ? no_csv_column : seats.front();

  while (file_.next_row()) {
    file_.require({CsvRole::match, CsvRole::bot});
    const double visits = parse_csv_number(file_.cell(CsvRole::ferret_visits)).value_or(0);
    const auto stated_seat = static_cast<std::int16_t>(std::clamp<double>(
        parse_csv_number(file_.cell(seat_column)).value_or(-1), -1, most_in_match));
    const std::int16_t seat = exported.seat != no_csv_column ? stated_seat : std::int16_t{-1};
    const std::string_view death = file_.cell(exported.death);
    const auto cause = death.empty() ? std::nullopt : find_keyword(death, death_names);
    // A match keeps its hash in every database that holds it, so the hash overrules the label that
    // `export` gave the tournament. It does not overrule a name that the user has put there.
    const std::string_view tournament = file_.cell(CsvRole::tournament);
    const bool is_renamed = !tournament.empty() && !mentions(tournament, {"#"});
    const std::string_view hash = is_renamed ? "" : file_.cell(exported.match_hash);
    const Row row{.place = place(),
                  .ferret_visits = static_cast<std::int32_t>(std::clamp(visits, 0.0, 1e9)),
                  .games = counts.games(),
                  .entrant = names_.entrant(CsvRole::bot, CsvRole::version),
                  .scenario = names_.scenario(),
                  .stated_seat = stated_seat,
                  .has_group = !file_.id(CsvRole::group).empty(),
                  .forfeited = cause && is_forfeit(static_cast<Death>(*cause)),
                  .has_match_hash = !hash.empty() && seat >= 0,
                  .seat = seat,
                  .time = static_cast<std::uint32_t>(csv_key(file_.cell(exported.time)))};
    // Without hashes, the seed tells matches apart even where two databases have one name.
    const std::int64_t source =
        csv_key(row.has_match_hash ? "" : tournament, file_.cell(exported.seed));
    const std::int64_t match = csv_key(source, hash, file_.id(CsvRole::match));
    const std::int64_t group = row.has_group ? csv_key(source, file_.id(CsvRole::group)) : match;
    rows_.add({group, match, file_.line()}, row);
  }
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

void CsvPlaces::for_each_id(const std::function<void(const Match&)>& visit) const {
  Match match;
  rows_.for_each<Row>([&](const SortKey& key, const Row& row) {
    if (!match.rows.empty() && key.match != match.key.match) {
      visit(match);
      match.rows.clear();
      match.lines.clear();
      match.line_of_copy.reset();
    }
    // A database has matches in common with its copies, its shards and its own earlier exports.
    if (row.has_match_hash && std::ranges::count(match.rows, row.seat, &Row::seat) != 0) {
      match.line_of_copy = match.line_of_copy.value_or(key.line);
      return;
    }
    if (match.rows.size() == most_in_match) {
      file_.fail_at(key.line, fmt::format("a match may have at most {} bots", most_in_match),
                    ways_to_tell_apart_);
    }
    match.key = key;
    match.rows.push_back(row);
    match.lines.push_back(key.line);
  });
  if (!match.rows.empty()) {
    visit(match);
  }
}

void CsvPlaces::refuse_joined(const Match& match, std::size_t at, std::string_view cause) const {
  const std::string_view remedy =
      match.rows[at].seat >= 0
          ? "export each database with this release, and keep the column match_hash"
          : "joined files need a tournament column that tells them apart";
  file_.fail_at(
      match.lines[at],
      fmt::format("{} the match that starts on line {}; {}", cause, match.lines.front(), remedy),
      ways_to_tell_apart_);
}

void CsvPlaces::require_one_match(const Match& match) const {
  const std::vector<Row>& rows = match.rows;
  const auto has_own_seat = [&](const Row& row) {
    return row.stated_seat >= 0 &&
           std::ranges::count(rows, row.stated_seat, &Row::stated_seat) == 1;
  };
  // A run of lines with a winner and somebody else is a whole match, and an id must not have two.
  int whole_matches = 0;
  std::size_t run_start = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const Row& row = rows[at];
    for (const Row& earlier : std::span(rows).first(at)) {
      // Only seats can tell copies of a bot from two matches with one id.
      if (earlier.entrant == row.entrant && row.seat < 0 &&
          !(has_own_seat(earlier) && has_own_seat(row))) {
        refuse_joined(match, at, names_.entrants()[row.entrant].name + " is twice in");
      }
      if (row.seat >= 0 && earlier.seat == row.seat) {
        refuse_joined(match, at, fmt::format("seat {} is twice in", row.seat));
      }
    }
    if (row.time != rows.front().time) {
      refuse_joined(match, at, "this row has another time than");
    }
    if (row.games != rows.front().games) {
      file_.fail_at(match.lines[at],
                    fmt::format("the match that starts on line {} has more than one count",
                                match.lines.front()),
                    {{"every match should count once", {{CsvRole::count, ""}}}});
    }
    const bool ends_run = at + 1 == rows.size() || match.lines[at + 1] != match.lines[at] + 1;
    if (ends_run) {
      const auto run = std::span(rows).subspan(run_start, at + 1 - run_start);
      whole_matches += run.size() > 1 && std::ranges::count(run, 1.0, &Row::place) > 0 ? 1 : 0;
      if (whole_matches > 1 && row.seat < 0) {
        refuse_joined(match, run_start, "another match with a winner of its own has the id of");
      }
      run_start = at + 1;
    }
  }
}

void CsvPlaces::for_each_match(const Results::Visitor& visit) {
  LeftOutRows self_play;
  LeftOutRows copies;
  std::int64_t group = 0;
  std::optional<std::int64_t> group_key;
  std::vector<Results::Seat> seats;
  for_each_id([&](const Match& match) {
    const Row& first = match.rows.front();
    const auto size = std::ssize(match.rows);
    // One bot in rows that lie apart is likelier to be in two matches with one id.
    const bool is_one_run = match.lines.back() - match.lines.front() == size - 1;
    if (size > 1 && is_one_run && first.seat < 0 &&
        std::ranges::count(match.rows, first.entrant, &Row::entrant) == size) {
      self_play.add(match.lines.front());
      return;
    }
    require_one_match(match);
    if (match.line_of_copy) {
      copies.add(*match.line_of_copy);
    }
    group += match.key.group != group_key ? 1 : 0;
    group_key = match.key.group;
    seats.clear();
    for (const Row& row : match.rows) {
      seats.push_back({{row.entrant, row.place}, row.ferret_visits, row.forfeited});
    }
    for (std::int32_t game = 0; game < first.games; ++game) {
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
