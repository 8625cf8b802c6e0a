#include "runner/web/page.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>
#include <vector>

#include "runner/base/json.hpp"
#include "runner/embedded/files.hpp"
#include "runner/web/folder_mask.hpp"
#include "runner/web/replay_json.hpp"

namespace snakeladder {
namespace {

using Scripts = std::vector<std::string_view>;

Scripts viewer_scripts_and(const Scripts& more) {
  Scripts scripts{"dom.js",    "colours.js",  "address.js",  "place.js",      "match_view.js",
                  "match.js",  "camera.js",   "brush.js",    "labels.js",     "scene.js",
                  "legend.js", "gestures.js", "timeline.js", "snake_list.js", "viewer.js"};
  scripts.insert(scripts.end(), more.begin(), more.end());
  return scripts;
}

Scripts report_scripts_and(const Scripts& more) {
  Scripts scripts = viewer_scripts_and({"tournament.js",
                                        "tables.js",
                                        "charts.js",
                                        "interval_chart.js",
                                        "matrix.js",
                                        "contest.js",
                                        "machines.js",
                                        "news.js",
                                        "live.js",
                                        "factors.js",
                                        "payoffs.js",
                                        "invasion.js",
                                        "bot_tables.js",
                                        "bot_view.js",
                                        "charts_view.js",
                                        "ferret_view.js",
                                        "head_to_head_view.js",
                                        "leaderboard_view.js",
                                        "matches_view.js",
                                        "result_view.js",
                                        "rules_view.js",
                                        "study_view.js",
                                        "page.js"});
  scripts.insert(scripts.end(), more.begin(), more.end());
  return scripts;
}

std::string part(std::string_view name) {
  return std::string(embedded_file(fmt::format("runner/web/page/{}", name)));
}

std::string assemble(const Scripts& scripts, bool with_charts, const std::string& data) {
  std::string code;
  for (const std::string_view script : scripts) {
    code += part(script);
  }
  std::string library;
  if (with_charts) {
    library = embedded_file("chart.js");
    library = fmt::format("/*\n{}*/\n{}", embedded_file("chart-licence"),
                          library.substr(0, library.rfind("//# sourceMappingURL")));
  }
  std::string page = part("page.html");
  const std::array<std::pair<std::string_view, std::string>, 4> fillings{
      {{"/*code*/", code},
       {"/*library*/", library},
       {"\"/*data*/\"", data},
       {"/*style*/", part("page.css") + part("viewer.css")}}};
  // The template is filled from its end to its start, so that no filling is searched for
  // placeholders.
  std::size_t end = page.size();
  for (const auto& [placeholder, filling] : fillings) {
    end = page.rfind(placeholder, end);
    page.replace(end, placeholder.size(), filling);
  }
  return page;
}

}  // namespace

std::string report_page(const std::string& data) {
  return assemble(report_scripts_and({"start_report.js"}), true, data);
}

std::string replay_page(const Database& database, MatchId match_id, bool is_public,
                        const std::optional<Author>& author) {
  require_replay(database, database.match(match_id));
  const std::vector<Entrant> entrants = database.entrants();
  const std::string data =
      replay_json(database, TournamentSettings::of(database), entrants, match_id,
                  audience_of(database, is_public, author), std::numeric_limits<std::size_t>::max())
          .value();
  return assemble(viewer_scripts_and({"start_replay.js"}), false,
                  is_public ? FolderMask(entrants).in_json(data) : data);
}

std::string served_page(const std::string& title) {
  std::string page = assemble(report_scripts_and({"start_served.js"}), true, json_string(title));
  constexpr std::string_view policy = "default-src 'none';";
  return page.insert(page.find(policy) + policy.size(), " connect-src 'self';");
}

}  // namespace snakeladder
