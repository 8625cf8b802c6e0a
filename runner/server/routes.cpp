#include "runner/server/routes.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/entrant_names.hpp"
#include "runner/web/page.hpp"
#include "runner/web/replay_json.hpp"

namespace snakeladder {
namespace {

constexpr std::string_view matches_route = "/api/matches";
constexpr std::size_t largest_replay = std::size_t{64} << 20U;

// What is thrown for a request that cannot be answered.
struct Refusal : std::exception {
  Refusal(unsigned code, const std::string& why) : response(HttpResponse::error(code, why)) {}
  HttpResponse response;
};

HttpResponse json_response(std::string json) {
  return {200, std::make_shared<std::string>(std::move(json))};
}

std::string status_json(const LiveTournament::State& state) {
  const double age = double(milliseconds_since_1970() - state.current_at_ms) / 1000;
  Table status = state.status.table();
  status.columns.insert(status.columns.end(), {{"ranking_age"}, {"problem"}});
  Row& row = status.rows.front();
  row.push_back(state.current_at_ms > 0 ? Value(age) : Value());
  row.push_back(state.problem.empty() ? Value() : state.problem);
  return state.snapshot->mask.in_json(json_object(status.columns, row));
}

// The filters of /api/matches.
class MatchQuery {
 public:
  MatchQuery(const HttpRequest& request, const LiveTournament::Snapshot& snapshot,
             std::optional<std::string> scenario)
      : query_(request.query), snapshot_(snapshot), scenario_(std::move(scenario)) {
    constexpr std::array<std::string_view, 7> known{"bot",      "opponent", "outcome", "death",
                                                    "scenario", "limit",    "offset"};
    std::erase_if(query_, [](const auto& pair) { return pair.second.empty(); });
    for (const auto& [key, value] : query_) {
      if (std::ranges::count(known, key) == 0) {
        throw Refusal(400, "the filters are " + joined(known));
      }
    }
    bots_ = entrants_for("bot");
    opponents_ = entrants_for("opponent");
    outcome_ = keyword_for("outcome", outcomes);
    death_ = keyword_for("death", deaths);
    if (outcome_ && !query_.contains("bot")) {
      throw Refusal(400, "outcome needs a bot");
    }
    if (const auto name = query_.find("scenario"); name != query_.end()) {
      scenario_ = name->second;
      if (std::ranges::count(snapshot.scenarios, name->second) == 0) {
        throw Refusal(404, "there is no such scenario");
      }
    }
  }

  std::string answer() const {
    const std::size_t offset = number_for("offset", 0, 10'000);
    const auto found =
        snapshot_.index.newest(offset + number_for("limit", 50, 1000),
                               [&](const MatchIndex::Entry& entry) { return wants(entry); });
    return json_array(std::span(found).subspan(std::min(offset, found.size())),
                      [&](const MatchIndex::Entry& entry) { return json_of(entry); });
  }

 private:
  static constexpr std::array<std::string_view, 3> outcomes{"win", "draw", "loss"};
  // These words are in the order of Death. One more at the end stands for any forfeit.
  static constexpr auto deaths = [] {
    std::array<std::string_view, death_names.size() + 1> words{};
    std::ranges::copy(death_names, words.begin());
    words.front() = "survived";
    words.back() = "forfeit";
    return words;
  }();

  // Says for each entrant whether the filter wants it. A filter that is not given wants all.
  std::vector<bool> entrants_for(const char* key) const {
    const auto name = query_.find(key);
    std::vector<bool> wanted(snapshot_.registry.entrants.size(), name == query_.end());
    if (name == query_.end()) {
      return wanted;
    }
    try {
      for (const EntrantId bot : entrants_named(snapshot_.registry, name->second, "")) {
        wanted[index(bot)] = true;
      }
    } catch (const std::invalid_argument&) {
      throw Refusal(404, fmt::format("there is no such {}", key));
    }
    return wanted;
  }

  std::optional<std::size_t> keyword_for(const char* key,
                                         std::span<const std::string_view> known) const {
    const auto word = query_.find(key);
    if (word != query_.end() && !find_keyword(word->second, known)) {
      throw Refusal(400, fmt::format("{} is one of {}", key, joined(known)));
    }
    return word != query_.end() ? find_keyword(word->second, known) : std::nullopt;
  }

  std::size_t number_for(const char* key, std::int64_t usual, std::int64_t most) const {
    const auto text = query_.find(key);
    const std::int64_t number =
        text != query_.end() ? parse_integer(text->second).value_or(-1) : usual;
    if (number < 0 || number > most) {
      throw Refusal(400, fmt::format("{} is a whole number from 0 to {}", key, most));
    }
    return number;
  }

  // A bot that is left out of the ranking has its matches when it is asked for, as in `export`.
  bool counts(const MatchIndex::Entry& entry) const {
    const auto is_left_out = [&](const MatchIndex::Seat& seat) {
      return snapshot_.counting.leaves_out(EntrantId{seat.entrant});
    };
    const auto is_appealing = [&](const MatchIndex::Seat& seat) {
      return is_left_out(seat) && query_.contains("bot") && bots_[seat.entrant];
    };
    return std::ranges::any_of(entry.seats, is_appealing) ||
           (std::ranges::none_of(entry.seats, is_left_out) &&
            contains(snapshot_.counting.ranges, entry.match->id));
  }

  bool wants(const MatchIndex::Entry& entry) const {
    const auto fits = [&](const MatchIndex::Seat& seat) {
      const auto is_opponent = [&](const MatchIndex::Seat& other) {
        return &other != &seat && opponents_[other.entrant];
      };
      const auto outcome = [&]() -> std::size_t {
        return seat.place > 1
                   ? 2
                   : std::min<std::size_t>(
                         std::ranges::count(entry.seats, 1, &MatchIndex::Seat::place) - 1, 1);
      };
      return bots_[seat.entrant] && (!outcome_ || outcome() == outcome_) &&
             (!death_ || std::size_t(seat.death) == death_ ||
              (*death_ == deaths.size() - 1 && is_forfeit(seat.death))) &&
             (!query_.contains("opponent") || std::ranges::any_of(entry.seats, is_opponent));
    };
    return std::ranges::any_of(entry.seats, fits) && counts(entry) &&
           (scenario_ ? snapshot_.scenarios[entry.match->scenario] == scenario_
                      : !snapshot_.counting.leaves_out(ScenarioId{entry.match->scenario}));
  }

  std::string json_of(const MatchIndex::Entry& entry) const {
    const MatchIndex::Match& match = *entry.match;
    const auto seat_json = [&](const MatchIndex::Seat& seat) {
      const Entrant& entrant = snapshot_.registry.entrants[seat.entrant];
      return json_fields(
          {{"bot", json_text(entrant.name)},
           {"version", json_text(entrant.version)},
           {"place", std::to_string(seat.place)},
           {"death",
            json_text(seat.death == Death::none ? Value() : std::string(name(seat.death)))}});
    };
    return json_fields(
        {{"match_id", std::to_string(number(match.id))},
         {"time", json_text(match.ended_ms > 0 ? Value(describe_utc_time(match.ended_ms / 1000))
                                               : Value())},
         {"scenario", json_text(snapshot_.scenarios[match.scenario])},
         {"ticks", std::to_string(match.ticks)},
         {"seats", json_array(entry.seats, seat_json)}});
  }

  std::map<std::string, std::string> query_;
  const LiveTournament::Snapshot& snapshot_;
  std::vector<bool> bots_;
  std::vector<bool> opponents_;
  std::optional<std::size_t> outcome_;
  std::optional<std::size_t> death_;
  std::optional<std::string> scenario_;
};

std::string one_match(const LiveTournament& tournament, std::string_view word) {
  const std::int64_t id = parse_integer(word).value_or(-1);
  if (id < 0 || id >= id_limit) {
    throw Refusal(400, "a match is named by its id");
  }
  const Database database = tournament.open();
  if (database.count_matches({MatchId{id}, MatchId{id + 1}}) == 0) {
    throw Refusal(404, fmt::format("there is no match {}", id));
  }
  const std::vector<Entrant> entrants = database.entrants();
  const bool is_public = tournament.options().is_public;
  auto json = replay_json(database, TournamentSettings::of(database), entrants, MatchId{id},
                          {largest_replay, !is_public});
  if (!json) {
    throw Refusal(
        422,
        fmt::format("match {0} is too long to send; `snakeladder replay DB {0}` shows it", id));
  }
  return is_public ? FolderMask(entrants).in_json(std::move(*json)) : std::move(*json);
}

HttpResponse answer_route(LiveTournament& tournament, const HttpRequest& request) {
  const LiveTournament::State state = tournament.state();
  const LiveTournament::Snapshot& snapshot = *state.snapshot;
  const std::string& path = request.path;
  if (path == "/api/status") {
    return json_response(status_json(state));
  }
  if (path == "/api/ranking") {
    return request.query.empty()
               ? HttpResponse{200, snapshot.ranking}
               : HttpResponse::error(400, "it takes no filters; `serve` takes those of `rank`");
  }
  if (path == matches_route) {
    return json_response(MatchQuery(request, snapshot, tournament.options().scenario).answer());
  }
  if (path.starts_with("/api/matches/")) {
    return json_response(
        one_match(tournament, std::string_view(path).substr(matches_route.size() + 1)));
  }
  // The remaining routes serve the page, and are no part of the API.
  if (path == "/page/live") {
    tournament.note_reader();
    return json_response(json_fields({{"status", status_json(state)},
                                      {"board", snapshot.board},
                                      {"movers", snapshot.movers},
                                      {"report", std::to_string(state.report_serial)}}));
  }
  if (path == "/page/report" && state.report) {
    return {200, state.report};
  }
  return HttpResponse::error(404, "there is no such route");
}

}  // namespace

HttpHandler routes_for(LiveTournament& tournament, const std::string& title) {
  const HttpResponse page{200, std::make_shared<std::string>(served_page(title)),
                          "text/html; charset=utf-8"};
  const auto answer = [&tournament, page](const HttpRequest& request) {
    try {
      return request.path == "/" ? page : answer_route(tournament, request);
    } catch (const Refusal& refusal) {
      return refusal.response;
    } catch (const std::exception& fault) {
      return HttpResponse::error(
          503, tournament.options().is_public ? "the database cannot be read" : fault.what());
    }
  };
  return {[](const HttpRequest& request) { return request.path.starts_with(matches_route); },
          answer};
}

}  // namespace snakeladder
