#include "storage/inserter.hpp"

#include <algorithm>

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

}  // namespace

Inserter::Inserter(Database& database)
    : editor_(database),
      connection_(database.connection()),
      match_(connection_.prepare("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?)")),
      replay_(connection_.prepare("INSERT INTO replays VALUES (?, ?)")),
      seat_(connection_.prepare(
          "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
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
  replay_.run(match.id, Blob{match.replay});
  int position = 0;
  for (const SeatRecord& seat : match.seats) {
    seat_.run(match.id, position++, seat.entrant, seat.place, seat.length, seat.peak_length,
              seat.apples, seat.kills, seat.ferret_visits, seat.sprints, seat.crossings,
              static_cast<int>(seat.death), seat.died_at, seat.cpu_us);
  }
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
