#include "runner/csv/options.hpp"

#include <algorithm>

#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

std::string columns_option(const CsvRoles& roles) {
  std::vector<std::string> pairs;
  bool needs_quotes = false;
  for (const auto& [role, header] : roles) {
    pairs.push_back(fmt::format("{}={}", name(role), header));
    needs_quotes = needs_quotes || (!header.empty() && shell_quoted(header) != header);
  }
  return "--columns " + (needs_quotes ? shell_quoted(joined(pairs, ",")) : joined(pairs, ","));
}

}  // namespace

void CsvOptions::add_roles(std::string_view list) {
  for (const std::string_view pair : split(list, ',')) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos) {
      refuse("\"{}\" is not ROLE=HEADER, as in a=home,b=away,result=score", pair);
    }
    const auto role = parse_keyword<CsvRole>(pair.substr(0, equals), csv_role_names, "role");
    if (has(role)) {
      refuse("the role {} is given twice", name(role));
    }
    roles[role] = trimmed(pair.substr(equals + 1));
  }
  if (has(CsvRole::listed) && !is_listed("once") && !is_listed("twice")) {
    refuse("listed is either once or twice");
  }
  if (has(CsvRole::empty) && roles.at(CsvRole::empty) != "0") {
    refuse("empty can only be 0");
  }
  if (names_any(CsvRole::bot, CsvRole::score) && names_any(CsvRole::a, CsvRole::side)) {
    refuse("a row holds either one bot with its place, or a and b with their outcome");
  }
  if (names_any(CsvRole::place, CsvRole::place) && names_any(CsvRole::score, CsvRole::score)) {
    refuse("give either place or score");
  }
  if (names_any(CsvRole::result, CsvRole::score_b) && names_any(CsvRole::wins_a, CsvRole::wins_b)) {
    refuse("a row holds either one game's outcome, or the totals wins_a and wins_b");
  }
}

bool CsvOptions::names_any(CsvRole first, CsvRole last) const {
  return std::any_of(roles.lower_bound(first), roles.upper_bound(last),
                     [](const auto& role) { return !role.second.empty(); });
}

bool CsvOptions::is_listed(std::string_view how_often) const {
  return has(CsvRole::listed) && folded(roles.at(CsvRole::listed)) == how_often;
}

std::string CsvOptions::describe(const CsvRemedies& remedies) const {
  std::string lines;
  for (const CsvRemedy& remedy : remedies) {
    // Where both have a role, the remedy's header stays.
    CsvRoles all = remedy.roles;
    all.insert(roles.begin(), roles.end());
    lines += "\n  " + printable(fmt::format("if {}: {}", remedy.condition, columns_option(all)));
  }
  return lines;
}

}  // namespace snakeladder
