#pragma once

#include <string>

#include "runner/web/report_json.hpp"

namespace snakeladder {

// These return whole HTML files. Their scripts and styles are in page/.

// These two pages hold all their data.
std::string report_page(const std::string& data);
std::string replay_page(const Database& database, MatchId match_id, bool is_public,
                        const std::optional<Author>& author);
// This one asks the server that it came from for its data.
std::string served_page(const std::string& title);

}  // namespace snakeladder
