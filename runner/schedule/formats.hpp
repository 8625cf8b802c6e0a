#pragma once

#include <memory>
#include <span>
#include <string>

#include "runner/base/table.hpp"
#include "runner/schedule/pairings.hpp"
#include "storage/records.hpp"

namespace snakeladder {

class Contest;
struct ContestSetup;

// All that the program knows about one value of the config's key `format`. Code outside a format's
// own file asks these fields, and never which format it has.
struct Format {
  // This is the order in which the bots enter the roster of a stage.
  enum class Seeding : std::uint8_t { by_name, first_then_by_name, as_in_config, by_lot };

  // The name is stored with each stage and goes into a contest's seeds, so it never changes.
  std::string_view name;
  Seeding seeding = Seeding::by_name;
  std::int64_t most_rounds = 1'000'000'000'000;
  // Gives the reason why the format cannot play these scenarios, or nothing. Null accepts any.
  std::string (*why_not_playable)(std::span<const Scenario>) = nullptr;

  // A format either has all its tables in advance, from `pairings`, or is a contest, whose tables
  // follow from results.
  Pairings::Kind pairings = Pairings::Kind::every_set;
  std::unique_ptr<Contest> (*make_contest)(const ContestSetup&) = nullptr;
  // In such a contest the config's `rounds` are the groups of each table, and the bots decide how
  // many rounds there are. Other `rounds` then make another contest, and do not lengthen this one.
  bool rounds_are_groups = false;
  // A contest adds these to its ranking, and fills them from ContestStandings::Achievement::cells.
  std::vector<Column> columns{};

  bool is_contest() const { return make_contest != nullptr; }
  // Says whether a bot may take several seats of a table. Such a format heeds `max_tables`.
  bool seats_copies() const { return pairings == Pairings::Kind::with_copies; }
};

// The config's `max_tables` can be no larger.
constexpr std::int64_t largest_max_tables = 1'000'000;

// The first is the default.
std::span<const Format> all_formats();
std::span<const std::string_view> format_names();
// Gives null for any other name, such as the kind of a ladder's stage.
const Format* find_format(std::string_view name);

}  // namespace snakeladder
