#include "runner/csv/games.hpp"

#include "runner/base/console.hpp"
#include "runner/csv/values.hpp"

namespace snakeladder {

void CsvGames::find_id() {
  const CsvLayout& layout = file_.layout();
  const bool has_seats = layout.sides.kind == CsvSides::Kind::seats;
  occasion_ = layout.sides.kind == CsvSides::Kind::viewpoint
                  ? layout.spare({"date", "gamedate", "matchdate"})
                  : layout.spare({"date", "gamedate", "matchdate", "round", "seed"});
  name_headers_ = layout.name_of(CsvRole::a) + " and " + layout.name_of(CsvRole::b);
  id_column_ = layout.column(CsvRole::match);
  id_is_sure_ = id_column_.has_value();
  const auto look_for = [&](const CsvWords& words, bool is_sure) {
    const CsvLayout::Columns found = layout.spare(words);
    // Rows that are known to be there twice pair up better by their content than by a doubtful id.
    const bool is_wanted = is_sure || !file_.options().has(CsvRole::listed);
    if (!id_column_ && !found.empty() && !file_.options().has(CsvRole::match) && is_wanted) {
      id_column_ = found.front();
      id_is_sure_ = is_sure;
    }
  };
  look_for({"gameid", "gameidx", "gameindex", "gameuuid", "gameurl", "battleid"}, true);
  const bool names_one_game = id_is_sure_;
  look_for({"matchid", "fixtureid"}, true);
  look_for({"game", "gameno", "gamenumber", "match", "matchno", "uuid", "url", "link"}, false);
  look_for({"id", "site"}, false);

  CsvWords beside{"season"};
  if (!names_one_game) {
    beside.insert(beside.end(), {"game", "gameno", "gamenumber", "round", "set", "map", "leg"});
  }
  if (has_seats || !id_is_sure_) {
    beside.insert(beside.end(), {"date", "utcdate", "utctime", "event"});
  }
  beside_id_ = layout.spare(beside);
  if (id_column_) {
    id_header_ = layout.reference_to(*id_column_);
    // A plain id may number the rows, and a player's own list may number that player's games.
    const bool stands_alone = names_one_game || (id_is_sure_ && beside_id_.empty());
    ids_tell_games_apart_ = stands_alone || (layout.sides.kind == CsvSides::Kind::order &&
                                             layout.words[*id_column_] != "id");
  }
}

bool CsvGames::is_bye() const {
  using enum CsvRole;
  return std::ranges::any_of(std::array{a, b, result},
                             [&](CsvRole role) { return folded(file_.cell(role)) == "bye"; }) ||
         trimmed(file_.cell(a)) == "-" || trimmed(file_.cell(b)) == "-";
}

void CsvGames::watch_id() {
  const std::string_view id = file_.cell(id_column_.value());
  rows_with_last_id_ = id == last_id_ ? rows_with_last_id_ + 1 : 1;
  last_id_ = id;
  has_long_run_of_one_id_ = has_long_run_of_one_id_ || rows_with_last_id_ > 2;
}

void CsvGames::add_row() {
  using enum CsvRole;
  if (layout_number_ != file_.layout_number()) {
    layout_number_ = file_.layout_number();
    find_id();
    sides_.find_columns();
    outcomes_.find_columns();
  }
  if (is_bye() || outcomes_.is_called_off()) {
    unplayed_.add(file_.line());
    return;
  }
  file_.require({a, b});
  if (file_.cell(a) == file_.cell(b) && file_.cell(version_a) == file_.cell(version_b)) {
    self_play_.add(file_.line());
    return;
  }
  if (file_.layout().has(wins_a)) {
    store({counts_.totals()}, std::nullopt);
    return;
  }
  const auto outcome = outcomes_.read();
  if (!outcome) {
    unplayed_.add(file_.line());
    return;
  }
  const std::int32_t repeats = counts_.repeats();
  const auto games_with = [&](double score) { return outcome->score == score ? repeats : 0; };
  store({{games_with(1), games_with(0.5), games_with(0)}}, outcome->points);
}

void CsvGames::store(Games games, std::optional<std::pair<double, double>> points) {
  using enum CsvRole;
  if (games.totals.games() == 0) {
    return;
  }
  const std::uint16_t bot_a = names_.entrant(a, version_a);
  const std::uint16_t bot_b = names_.entrant(b, version_b);
  if (bot_a == bot_b) {
    self_play_.add(file_.line());
    return;
  }
  games.first = std::min(bot_a, bot_b);
  games.second = std::max(bot_a, bot_b);
  games.scenario = names_.scenario();
  const bool is_reversed = bot_b < bot_a;
  games.has_group = !file_.id(group).empty();
  auto [first_points, second_points] = points.value_or(std::pair(0.0, 0.0));
  const std::optional<int> owner = sides_.owner_of_row();
  const CsvSides::Kind sides = owner ? CsvSides::Kind::viewpoint : file_.layout().sides.kind;
  const bool has_seats = file_.layout().sides.kind == CsvSides::Kind::seats;
  games.is_from_second = is_reversed != (owner == 1);
  std::optional<int> seat = has_seats ? 0 : sides_.seat_of_a();
  if (is_reversed) {
    games.totals = games.totals.reversed();
    std::swap(first_points, second_points);
    seat = seat ? std::optional(1 - *seat) : std::nullopt;
  }

  const bool has_id = id_column_ && !means_unplayed(file_.cell(*id_column_));
  const bool may_be_mirrored = sides == CsvSides::Kind::order || sides == CsvSides::Kind::viewpoint;
  const std::int64_t meeting =
      csv_key(file_.cell(tournament), file_.id(group), games.first, games.second, games.scenario);
  const auto& [wins, draws_made, losses] = games.totals;
  // All of this is turned to the first bot's view, so a row and its mirror image have one content.
  const std::int64_t content =
      csv_key(meeting, wins, draws_made, losses, first_points, second_points, seat.value_or(-1),
              file_.key_of_cells(occasion_));
  if (may_be_mirrored) {
    const bool is_detailed = games.totals.games() > 2 || first_points + second_points > 1;
    const auto [lister, other] = owner == 1 ? std::pair(bot_b, bot_a) : std::pair(bot_a, bot_b);
    mirrors_.add({file_.line(), lister, other, content, is_detailed, sides});
    ids_tell_games_apart_ = ids_tell_games_apart_ && has_id;
  }

  // Rows that may be one game get one key, which brings them together when they are sorted.
  std::int64_t game = file_.line();
  if (has_id) {
    watch_id();
    // With real seats, the same names the other way round are another game.
    const bool is_return_game = has_seats && is_reversed;
    game =
        csv_key(meeting, file_.cell(*id_column_), file_.key_of_cells(beside_id_), is_return_game);
  } else if (file_.options().is_listed("twice")) {
    game = content;
  }
  const std::int64_t group_key =
      games.has_group ? csv_key(file_.cell(tournament), file_.id(group)) : game;
  games.has_id = has_id;
  rows_.add({.group = group_key, .match = game, .line = file_.line()}, games);
}

CsvGames::Repeats CsvGames::survey() const {
  Repeats repeats;
  SortKey first_key;
  Games first;
  int listings = 0;
  const auto keep_earliest = [&](std::pair<std::int64_t, std::int64_t>& lines, std::int64_t line) {
    if (lines.second == 0 || line < lines.second) {
      lines = {first_key.line, line};
    }
  };
  rows_.for_each<Games>([&](const SortKey& key, const Games& games) {
    if (listings == 0 || key.match != first_key.match || !games.has_id) {
      first_key = key;
      first = games;
      listings = 1;
      return;
    }
    ++listings;
    if (games.totals != first.totals) {
      keep_earliest(repeats.conflicting, key.line);
    } else if (listings > 2) {
      keep_earliest(repeats.third, key.line);
    } else if (games.is_from_second == first.is_from_second) {
      keep_earliest(repeats.identical, key.line);
    } else {
      ++repeats.mirrored;
    }
  });
  return repeats;
}

void CsvGames::settle_ids() {
  using enum CsvRole;
  const Repeats repeats = survey();
  const CsvRemedy each_row{"each row is a game of its own", {{listed, "once"}}};
  const bool is_regular =
      !has_long_run_of_one_id_ && repeats.conflicting.second == 0 && repeats.third.second == 0;
  if (!is_regular && !id_is_sure_) {
    ids_tell_games_apart_ = false;
    return;
  }
  if (const auto [first, line] = repeats.conflicting; line != 0) {
    file_.fail_at(line,
                  fmt::format("this row has the same {} and names as line {}, but another outcome",
                              id_header_, first),
                  {each_row});
  }
  const auto [first, line] = repeats.identical.second != 0 ? repeats.identical : repeats.third;
  if (line != 0 && !file_.options().is_listed("twice")) {
    file_.fail_at(
        line,
        fmt::format("this row has the same {}, names and outcome as line {}", id_header_, first),
        {{"they are one game", {{match, id_header_}, {listed, "twice"}}}, each_row});
  }
  merges_repeats_ = true;
  mirrored_by_id_ = repeats.mirrored;
}

void CsvGames::settle_mirrors() const {
  const MirrorWatch::Finding finding = mirrors_.finding();
  // Ids that pair only some of the mirror images do not belong to the games.
  if (finding.rows <= 2 * mirrored_by_id_ || (ids_tell_games_apart_ && mirrored_by_id_ == 0)) {
    return;
  }
  CsvRemedy twice{"each game is listed from both sides", {{CsvRole::listed, "twice"}}};
  if (id_is_sure_) {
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
      {twice, {"each row is a game of its own", {{CsvRole::listed, "once"}}}});
}

void CsvGames::finish() {
  outcomes_.finish();
  rows_.sort();
  merges_repeats_ = file_.options().is_listed("twice");
  if (!id_header_.empty() && !file_.options().is_listed("once")) {
    settle_ids();
  }
  if (!file_.options().has(CsvRole::listed)) {
    settle_mirrors();
  }
  unplayed_.tell(file_, "game", "games", "without a result");
  self_play_.tell(file_, "row", "rows", "of a bot against itself");
  if (mirrored_by_id_ > 0 || file_.options().is_listed("twice")) {
    LeftOutRows repeated;
    for_each_row([&](const SortKey& key, const Games& /*games*/, bool is_repeat) {
      if (is_repeat) {
        repeated.add(key.line);
      }
    });
    repeated.tell(file_, "row that lists", "rows that list", "a game again");
  }
}

// Also says of each row whether it repeats an earlier one. Without an id, a row repeats only an
// equal one from the other side that no other row has repeated yet.
void CsvGames::for_each_row(
    const std::function<void(const SortKey&, const Games&, bool)>& visit) const {
  std::optional<std::int64_t> game;
  std::array<std::int64_t, 2> from_side{};
  rows_.for_each<Games>([&](const SortKey& key, const Games& games) {
    const bool is_first = key.match != game;
    if (is_first) {
      game = key.match;
      from_side = {};
    }
    const std::size_t side = games.is_from_second ? 1 : 0;
    const bool is_repeat = games.has_id ? !is_first : from_side[side] < from_side[1 - side];
    ++from_side[side];
    visit(key, games, merges_repeats_ && is_repeat);
  });
}

void CsvGames::for_each_match(const Results::Visitor& visit) const {
  // These groups count down, so that none shares a number with a group of rows for each bot.
  std::int64_t group = 0;
  std::optional<std::int64_t> group_key;
  for_each_row([&](const SortKey& key, const Games& games, bool is_repeat) {
    if (is_repeat) {
      return;
    }
    group -= key.group != group_key ? 1 : 0;
    group_key = key.group;
    const std::size_t scenario = names_.final_scenario(games.scenario);
    const auto& [wins, draws, losses] = games.totals;
    for (const auto& [count, score] :
         {std::pair(wins, 1.0), std::pair(draws, 0.5), std::pair(losses, 0.0)}) {
      const std::array<Results::Seat, 2> seats{
          {{{games.first, 1 - score}}, {{games.second, score}}}};
      for (std::int32_t game = 0; game < count; ++game) {
        group -= games.has_group ? 0 : 1;
        visit({group, scenario, seats});
      }
    }
  });
}

}  // namespace snakeladder
