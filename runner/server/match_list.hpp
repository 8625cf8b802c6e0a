#pragma once

#include "runner/server/http_server.hpp"
#include "runner/server/live_tournament.hpp"

namespace snakeladder {

// Answers /api/matches with the newest matches that pass the request's filters. They are of the
// scenarios that count, unless the request names another. Throws HttpRefusal.
std::string match_list_json(const HttpRequest& request, const LiveTournament::Snapshot& snapshot);

}  // namespace snakeladder
