#include "runner/server/routes.hpp"

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/server/match_list.hpp"
#include "runner/web/page.hpp"
#include "runner/web/replay_json.hpp"

namespace snakeladder {
namespace {

constexpr std::string_view matches_route = "/api/matches";
constexpr std::size_t largest_replay = std::size_t{64} << 20U;

HttpResponse json_response(std::string json) {
  return {200, std::make_shared<std::string>(std::move(json))};
}

std::string status_json(const LiveTournament::State& state) {
  const double age = double(milliseconds_since_1970() - state.current_at_ms) / 1000;
  Table status = state.status.table();
  status.columns.insert(status.columns.end(), {{"machines"}, {"ranking_age"}, {"problem"}});
  Row& row = status.rows.front();
  row.emplace_back(JsonObject{state.machines});
  row.push_back(state.current_at_ms > 0 ? Value(age) : Value());
  row.push_back(state.problem.empty() ? Value() : state.problem);
  return state.snapshot->mask.in_json(json_object(status.columns, row));
}

std::string one_match(const LiveTournament& tournament, std::string_view word) {
  const std::int64_t id = parse_integer(word).value_or(-1);
  if (id < 0 || id >= id_limit) {
    throw HttpRefusal(400, "a match is named by its id");
  }
  const Database database = tournament.open();
  if (database.count_matches({MatchId{id}, MatchId{id + 1}}) == 0) {
    throw HttpRefusal(404, fmt::format("there is no match {}", id));
  }
  if (is_pruned(database.match(MatchId{id}))) {
    throw HttpRefusal(410, fmt::format("match {} was pruned, so its moves are gone", id));
  }
  const std::vector<Entrant> entrants = database.entrants();
  const bool is_public = tournament.options().is_public;
  auto json = replay_json(database, TournamentSettings::of(database), entrants, MatchId{id},
                          audience_of(database, is_public), largest_replay);
  if (!json) {
    throw HttpRefusal(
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
    return json_response(match_list_json(request, snapshot));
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
    } catch (const HttpRefusal& refusal) {
      return HttpResponse::error(refusal.status, refusal.what());
    } catch (const std::exception& fault) {
      return HttpResponse::error(
          503, tournament.options().is_public ? "the database cannot be read" : fault.what());
    }
  };
  return {[](const HttpRequest& request) { return request.path.starts_with(matches_route); },
          answer};
}

}  // namespace snakeladder
