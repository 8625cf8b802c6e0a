#include "runner/csv/repeats.hpp"

#include "runner/base/console.hpp"

namespace snakeladder {
namespace {

CsvListing seen_from_other_side(CsvListing listing) {
  std::swap(listing.games.first, listing.games.second);
  std::swap(listing.games.totals.wins, listing.games.totals.losses);
  std::swap(listing.points.first, listing.points.second);
  listing.seat = listing.seat ? std::optional(1 - *listing.seat) : std::nullopt;
  return listing;
}

CsvRemedy count_every_row() {
  return {"each row is a game of its own", {{CsvRole::listed, "once"}}};
}

// The earliest row of some kind that has the id and the names of a row before it.
struct Clash {
  std::int64_t line = 0;
  std::int64_t earlier_line = 0;

  explicit operator bool() const { return line != 0; }
  void note(const Clash& other) { *this = line == 0 || other.line < line ? other : *this; }
};

}  // namespace

void CsvRepeats::take_header() {
  const CsvLayout& layout = file_.layout();
  const CsvSides::Kind sides = layout.sides.kind;
  name_headers_ = layout.name_of(CsvRole::a) + " and " + layout.name_of(CsvRole::b);
  occasion_ = sides == CsvSides::Kind::viewpoint
                  ? layout.spare({"date", "gamedate", "matchdate"})
                  : layout.spare({"date", "gamedate", "matchdate", "round", "seed"});

  id_column_ = layout.column(CsvRole::match);
  const auto look_for = [&](const CsvWords& words) {
    const CsvColumns found = layout.spare(words);
    if (!id_column_ && !found.empty() && !file_.options().has(CsvRole::match)) {
      id_column_ = found.front();
    }
  };
  look_for({"gameid", "gameidx", "gameindex", "gameuuid", "gameurl", "battleid"});
  const bool names_one_game = id_column_.has_value();
  look_for({"matchid", "fixtureid"});
  const bool is_sure = id_column_.has_value();
  // Rows that are known to be there twice pair up better by their content than by a doubtful id.
  if (!file_.options().has(CsvRole::listed)) {
    look_for({"game", "gameno", "gamenumber", "match", "matchno", "uuid", "url", "link"});
    look_for({"id", "site"});
  }
  if (!id_column_) {
    return;
  }

  parts_of_id_ = layout.spare({"season"});
  const auto add_parts = [&](const CsvWords& words) {
    const CsvColumns found = layout.spare(words);
    parts_of_id_.insert(parts_of_id_.end(), found.begin(), found.end());
  };
  if (!names_one_game) {
    add_parts({"game", "gameno", "gamenumber", "round", "set", "map", "leg"});
  }
  if (sides == CsvSides::Kind::seats || !is_sure) {
    add_parts({"date", "utcdate", "utctime", "event"});
  }
  // A plain id may number the rows, and a player's own list may number that player's games.
  const bool stands_alone = names_one_game || (is_sure && parts_of_id_.empty());
  const bool numbers_games = sides == CsvSides::Kind::order && layout.words[*id_column_] != "id";
  id_ = {layout.reference_to(*id_column_), is_sure, stands_alone || numbers_games};
}

void CsvRepeats::add(CsvListing listing) {
  const bool is_reversed = listing.games.second < listing.games.first;
  if (is_reversed) {
    listing = seen_from_other_side(listing);
  }
  const auto& [games, points, seat, owner] = listing;
  const Row row{.games = games,
                .is_from_second = is_reversed != (owner == 1),
                .has_id = id_column_ && !means_unplayed(file_.cell(*id_column_))};
  const std::int64_t group = csv_key(file_.cell(CsvRole::tournament), file_.id(CsvRole::group));
  const std::int64_t meeting = csv_key(group, games.first, games.second, games.scenario);
  // A row and its mirror image have been turned the same way, so they have one content.
  const std::int64_t content =
      csv_key(meeting, games.totals.wins, games.totals.draws, games.totals.losses, points.first,
              points.second, seat.value_or(-1), file_.key_of_cells(occasion_));

  const CsvSides::Kind sides = file_.layout().sides.kind;
  const bool is_viewpoint = owner || sides == CsvSides::Kind::viewpoint;
  if (is_viewpoint || sides == CsvSides::Kind::order) {
    mirrors_.add({.line = file_.line(),
                  .pair = std::uint32_t{games.first} << 16U | games.second,
                  .is_from_second = row.is_from_second,
                  .content = content,
                  .is_detailed = games.totals.games() > 2 || points.first + points.second > 1,
                  .is_viewpoint = is_viewpoint});
    if (id_ && !row.has_id) {
      id_->tells_games_apart = false;
    }
  }

  // Rows that may be one game get one key, which brings them together when they are sorted.
  std::int64_t game = file_.line();
  if (row.has_id) {
    // With real seats, the same names the other way round are another game.
    game = key_by_id(meeting, sides == CsvSides::Kind::seats && is_reversed);
  } else if (file_.options().is_listed("twice")) {
    game = content;
  }
  rows_.add({games.has_group ? group : game, game, file_.line()}, row);
}

std::int64_t CsvRepeats::key_by_id(std::int64_t meeting, bool is_return_game) {
  const std::string_view id = file_.cell(id_column_.value());
  rows_with_last_id_ = id == last_id_ ? rows_with_last_id_ + 1 : 1;
  last_id_ = id;
  has_long_run_of_one_id_ = has_long_run_of_one_id_ || rows_with_last_id_ > 2;
  return csv_key(meeting, id, file_.key_of_cells(parts_of_id_), is_return_game);
}

// Rows with one id should come alone, or as a pair that says the same from the two sides.
void CsvRepeats::settle_ids(Id& id) {
  Clash other_outcome;
  Clash same_side;
  Clash third_row;
  std::int64_t pairs = 0;
  SortKey first_key;
  Row first;
  int rows_of_game = 0;
  rows_.for_each<Row>([&](const SortKey& key, const Row& row) {
    if (rows_of_game == 0 || key.match != first_key.match || !row.has_id) {
      first_key = key;
      first = row;
      rows_of_game = 1;
      return;
    }
    ++rows_of_game;
    if (row.games.totals != first.games.totals) {
      other_outcome.note({key.line, first_key.line});
    } else if (rows_of_game > 2) {
      third_row.note({key.line, first_key.line});
    } else if (row.is_from_second == first.is_from_second) {
      same_side.note({key.line, first_key.line});
    } else {
      ++pairs;
    }
  });

  if (!id.is_sure && (has_long_run_of_one_id_ || other_outcome || third_row)) {
    id.tells_games_apart = false;
    return;
  }
  if (other_outcome) {
    file_.fail_at(other_outcome.line,
                  fmt::format("this row has the same {} and names as line {}, but another outcome",
                              id.header, other_outcome.earlier_line),
                  {count_every_row()});
  }
  const Clash& copy = same_side ? same_side : third_row;
  if (copy && !file_.options().is_listed("twice")) {
    file_.fail_at(copy.line,
                  fmt::format("this row has the same {}, names and outcome as line {}", id.header,
                              copy.earlier_line),
                  {{"they are one game", {{CsvRole::match, id.header}, {CsvRole::listed, "twice"}}},
                   count_every_row()});
  }
  drops_repeats_ = true;
  mirrored_by_id_ = pairs;
}

void CsvRepeats::settle_mirrors() const {
  const MirrorWatch::Finding finding = mirrors_.finding();
  // Ids that pair only some of the mirror images do not belong to the games.
  const bool ids_pair_all = finding.rows <= 2 * mirrored_by_id_;
  const bool ids_pair_none = id_ && id_->tells_games_apart && mirrored_by_id_ == 0;
  if (ids_pair_all || ids_pair_none) {
    return;
  }
  CsvRemedy twice{"each game is listed from both sides", {{CsvRole::listed, "twice"}}};
  if (id_ && id_->is_sure) {
    twice.roles[CsvRole::match] = "";
  }
  if (finding.fits_swapped_seats) {
    say("note: {}: rows with the names the other way round count as games with the seats swapped{}",
        file_.name(), file_.options().describe({twice}));
    return;
  }
  file_.fail_at(
      finding.line,
      fmt::format("{} mirror each other: they have the same games of {}, seen from each side",
                  counted(finding.rows, "row"), name_headers_),
      {twice, count_every_row()});
}

void CsvRepeats::finish() {
  const CsvOptions& options = file_.options();
  rows_.sort();
  drops_repeats_ = options.is_listed("twice");
  if (id_ && !options.is_listed("once")) {
    settle_ids(*id_);
  }
  if (!options.has(CsvRole::listed)) {
    settle_mirrors();
  }
  if (mirrored_by_id_ > 0 || options.is_listed("twice")) {
    LeftOutRows repeated;
    for_each_row([&](const SortKey& key, const Row& /*row*/, bool is_repeat) {
      if (is_repeat) {
        repeated.add(key.line);
      }
    });
    repeated.tell(file_, "row that lists", "rows that list", "a game again");
  }
}

// Also says of each row whether it repeats an earlier one. Without an id, a row repeats only an
// equal one from the other side that no other row has repeated yet.
void CsvRepeats::for_each_row(
    const std::function<void(const SortKey&, const Row&, bool)>& visit) const {
  std::optional<std::int64_t> game;
  std::array<std::int64_t, 2> from_side{};
  rows_.for_each<Row>([&](const SortKey& key, const Row& row) {
    const bool is_first = key.match != game;
    if (is_first) {
      game = key.match;
      from_side = {};
    }
    const std::size_t side = row.is_from_second ? 1 : 0;
    const bool is_repeat = row.has_id ? !is_first : from_side[side] < from_side[1 - side];
    ++from_side[side];
    visit(key, row, drops_repeats_ && is_repeat);
  });
}

void CsvRepeats::for_each_once(
    const std::function<void(const SortKey&, const CsvPairGames&)>& visit) const {
  for_each_row([&](const SortKey& key, const Row& row, bool is_repeat) {
    if (!is_repeat) {
      visit(key, row.games);
    }
  });
}

}  // namespace snakeladder
