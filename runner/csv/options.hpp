#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace snakeladder {

// What a column of a file of results can hold. These are the words of --columns. Their order
// matters, since `names_any` takes a range of them.
enum class CsvRole : std::uint8_t {
  // These belong to files with a row for each bot of a match.
  bot,
  place,
  score,
  version,
  ferret_visits,
  // These belong to files with two names to a row.
  a,
  b,
  version_a,
  version_b,
  result,
  winner,
  score_a,
  score_b,
  wins_a,
  wins_b,
  draws,
  side,
  // These belong to either.
  match,
  count,
  group,
  scenario,
  tournament,
  // These take a value in place of a header.
  tie,
  empty,
  listed
};

constexpr std::array<std::string_view, 25> csv_role_names{
    "bot",        "place",     "score",  "version", "ferret_visits", "a",       "b",
    "version_a",  "version_b", "result", "winner",  "score_a",       "score_b", "wins_a",
    "wins_b",     "draws",     "side",   "match",   "count",         "group",   "scenario",
    "tournament", "tie",       "empty",  "listed"};

inline std::string_view name(CsvRole role) {
  return csv_role_names[static_cast<std::size_t>(role)];
}

// Gives some roles their headers. An empty header says that no column has the role.
using CsvRoles = std::map<CsvRole, std::string>;

// One way to read a file that was refused: the roles to add, and when that is right.
struct CsvRemedy {
  std::string condition;
  CsvRoles roles;
};
using CsvRemedies = std::vector<CsvRemedy>;

// What the user says about a file, with --columns and --encoding.
struct CsvOptions {
  // Takes ROLE=HEADER,... Throws std::invalid_argument.
  void add_roles(std::string_view list);

  bool has(CsvRole role) const { return roles.contains(role); }
  // Whether a role from `first` to `last` has been given a header.
  bool names_any(CsvRole first, CsvRole last) const;
  bool is_listed(std::string_view how_often) const;

  // Gives a line for each remedy, which ends in the whole option, ready to be pasted.
  std::string describe(const CsvRemedies& remedies) const;

  CsvRoles roles;
  std::string encoding;
};

}  // namespace snakeladder
