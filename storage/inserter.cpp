#include "storage/inserter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "engine/random.hpp"

namespace snakeladder {
namespace {

// This hash is stored, so it cannot be std::hash, which may differ between builds.
std::int64_t hash_for_lookup(std::string_view text) {
  std::uint64_t hash = text.size();
  for (const char byte : text) {
    hash = scramble(hash + static_cast<unsigned char>(byte));
  }
  return static_cast<std::int64_t>(hash >> 17U);
}

// OR FAIL spares SQLite a journal for undoing half a statement, which the caller's rollback makes
// needless. It would also overrule the OR IGNORE or OR REPLACE in a user's own trigger.
Statement prepare_seats(const SqliteConnection& connection, std::size_t seats) {
  const bool has_triggers =
      connection.integer("SELECT 1 FROM sqlite_schema WHERE type = 'trigger'") != 0;
  const std::vector<std::string_view> rows(seats,
                                           "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  return connection.prepare(fmt::format("INSERT {} INTO seats VALUES {}",
                                        has_triggers ? "" : "OR FAIL", fmt::join(rows, ", ")));
}

auto seat_values(const MatchRecord& match, int position) {
  const SeatRecord& seat = match.seats[position];
  return std::tuple(match.id, position, seat.entrant, seat.place, seat.length, seat.peak_length,
                    seat.apples, seat.kills, seat.ferret_visits, seat.sprints, seat.crossings,
                    static_cast<int>(seat.death), seat.died_at, seat.cpu_us, seat.end.killer,
                    seat.end.algorithm);
}

}  // namespace

Inserter::Inserter(Database& database)
    : editor_(database),
      connection_(database.connection()),
      match_(connection_.prepare("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?)")),
      replay_(connection_.prepare("INSERT INTO replays VALUES (?, ?)")),
      seat_(prepare_seats(connection_, 1)),
      two_seats_(prepare_seats(connection_, 2)),
      forfeit_(
          connection_.prepare("INSERT INTO forfeit_evidence VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      find_text_(connection_.prepare("SELECT id FROM texts WHERE hash = ? AND text = ?")),
      text_(connection_.prepare("INSERT INTO texts(hash, text) VALUES (?, ?) RETURNING id")),
      rating_(connection_.prepare("INSERT OR REPLACE INTO rating_history VALUES (?, ?, ?, ?)")),
      totals_(
          connection_.prepare("INSERT INTO call_totals VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE "
                              "SET matches = matches + ?2, forfeits = forfeits + ?3")),
      metric_(connection_.prepare("INSERT INTO seat_metrics VALUES (?, ?, ?, ?, ?, ?, ?, ?)")),
      log_(connection_.prepare("INSERT INTO logs VALUES (?, ?, ?)")),
      trial_params_(connection_.prepare("INSERT INTO trial_params VALUES (?, ?, ?)")) {
  for (const Scenario& scenario : database.scenarios()) {
    unwritten_visits_.emplace_back(std::size_t(scenario.rules.width) * scenario.rules.height);
  }
  for (Statement row = connection_.prepare("SELECT * FROM metric_names"); row.step();) {
    metric_names_[row.id<EntrantId>(1)][row.text(2)] = row.integer(0);
  }
}

CallId Inserter::call_of(const MatchRecord& match) {
  if (!match.played_in) {
    return match.call;
  }
  if (const auto known = call_ids_.find(match.played_in); known != call_ids_.end()) {
    return known->second;
  }
  const CallId id = editor_.add_call(*match.played_in);
  call_ids_.emplace(match.played_in, id);
  return id;
}

void Inserter::add(const MatchRecord& match) {
  const CallId call = call_of(match);
  Totals& totals = unwritten_totals_[call];
  ++totals.matches;
  totals.forfeits += std::ranges::count_if(match.seats, is_forfeit, &SeatRecord::death);
  match_.run(match.id, match.group, match.round, match.seed, match.ticks, match.scenario,
             match.ended_ms, call);
  if (!is_pruned(match)) {
    replay_.run(match.id, Blob{match.replay});
  }
  add_seats(match);
  std::vector<std::int64_t>& visits = unwritten_visits_[index(match.scenario)];
  for (const int cell : match.ferret_trail) {
    ++visits[cell];
  }
  for (const auto& [seat, forfeit, detail, errors] : match.forfeits) {
    const std::int64_t detail_id = text_id<std::string_view>(detail);
    forfeit_.run(match.id, static_cast<int>(seat), static_cast<int>(forfeit.reason), forfeit.figure,
                 forfeit.limit, forfeit.worked_us, forfeit.slept_us, detail_id,
                 text_id<std::string_view>(errors));
  }
  for (const MetricRecord& metric : match.metrics) {
    if (const auto name = metric_name_id(match.seats[metric.seat].entrant, metric.name)) {
      metric_.run(match.id, static_cast<int>(metric.seat), *name, metric.count, metric.mean,
                  metric.min, metric.max, metric.last);
    }
  }
  for (const auto& [seat, log] : match.logs) {
    log_.run(match.id, static_cast<int>(seat), text_id<Blob>(log));
  }
  for (const auto& [seat, params] : match.trial_params) {
    trial_params_.run(match.id, static_cast<int>(seat), params);
  }
}

// Starting and ending a statement costs a third of a row, so the seats go two at a time.
void Inserter::add_seats(const MatchRecord& match) {
  const auto run = [](Statement& statement, const auto& row) {
    std::apply([&](const auto&... values) { statement.run(values...); }, row);
  };
  int position = 0;
  for (; position + 1 < std::ssize(match.seats); position += 2) {
    run(two_seats_, std::tuple_cat(seat_values(match, position), seat_values(match, position + 1)));
  }
  if (position < std::ssize(match.seats)) {
    run(seat_, seat_values(match, position));
  }
}

// Gives nothing for a new name once the bot has as many as it may.
std::optional<std::int64_t> Inserter::metric_name_id(EntrantId entrant, const std::string& name) {
  std::map<std::string, std::int64_t>& names = metric_names_[entrant];
  if (const auto known = names.find(name); known != names.end()) {
    return known->second;
  }
  if (names.size() >= most_metric_names) {
    return std::nullopt;
  }
  const std::int64_t id = connection_.integer(
      "INSERT INTO metric_names(entrant, name) VALUES (?, ?) RETURNING id", entrant, name);
  names.emplace(name, id);
  return id;
}

template <typename Text>
std::int64_t Inserter::text_id(std::string_view bytes) {
  const std::int64_t hash = hash_for_lookup(bytes);
  const auto id_from = [&](Statement& statement) {
    std::optional<std::int64_t> id;
    for (statement.bind(hash, Text{bytes}); statement.step();) {
      id = statement.integer(0);
    }
    return id;
  };
  const auto known = id_from(find_text_);
  return known ? *known : id_from(text_).value();
}

void Inserter::add(const RatingPoint& point) {
  rating_.run(point.matches, point.entrant, point.unix_time, point.elo);
}

void Inserter::add_ferret_visits(ScenarioId scenario, int cell, std::int64_t visits) {
  unwritten_visits_[index(scenario)][cell] += visits;
}

void Inserter::write_sums() {
  editor_.add_ferret_steps(unwritten_visits_);
  for (std::vector<std::int64_t>& visits : unwritten_visits_) {
    std::fill(visits.begin(), visits.end(), 0);
  }
  for (const auto& [call, totals] : unwritten_totals_) {
    totals_.run(call, totals.matches, totals.forfeits);
  }
  unwritten_totals_.clear();
}

}  // namespace snakeladder
