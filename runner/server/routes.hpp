#pragma once

#include "runner/server/http_server.hpp"
#include "runner/server/live_tournament.hpp"

namespace snakeladder {

// Serves the page and its JSON routes. No request names a file. The tournament must outlive the
// handler.
HttpHandler routes_for(LiveTournament& tournament, const std::string& title);

}  // namespace snakeladder
