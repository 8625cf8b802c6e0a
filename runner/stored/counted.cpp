#include "runner/stored/counted.hpp"

#include <fmt/format.h>

#include "runner/base/progress.hpp"
#include "runner/stored/last_call.hpp"
#include "runner/stored/settings.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// A current contest counts only its own matches. Otherwise all count but those of contests before
// the last: a contest that starts again repeats their boards, so they are no further evidence.
MatchRanges counted_ranges(const Database& database) {
  if (const std::unique_ptr<Contest> contest = current_contest(database)) {
    return {contest->match_ids()};
  }
  const std::optional<std::size_t> last = last_contest(database);
  const std::vector<StageRecord> stages = database.stages();
  const int stride = database.stride();
  MatchRanges ranges(1);
  for (std::size_t at = 0; at < stages.size(); ++at) {
    if (const StageRecord& stage = stages[at]; is_contest(stage) && at != last) {
      ranges.back().end = first_match_of(GroupId{stage.first_group}, stride);
      ranges.push_back({first_match_of(GroupId{stage.first_group + stage.group_ids}, stride)});
    }
  }
  return ranges;
}

// Equal rules give equal texts. The rule that counts everything gives none, as a new file has.
std::string text_of(const Counting& counting) {
  std::string text;
  if (counting.ranges != Counting().ranges) {
    for (const auto& [first, end] : counting.ranges) {
      text += fmt::format("matches {} to {}; ", number(first), number(end));
    }
  }
  for (const ScenarioId scenario : counting.scenarios_left_out) {
    text += fmt::format("not scenario {}; ", number(scenario));
  }
  for (const EntrantId entrant : counting.entrants_left_out) {
    text += fmt::format("not entrant {}; ", number(entrant));
  }
  return text;
}

bool is_stored(const Database& database, const Counting& counting) {
  return database.settings()[counting_key] == text_of(counting);
}

// This starts from the stored answer. Only the matches that come to count, or cease to, are played
// again for their ferret's steps. Those of a pruned match cannot be found, and stay where they are.
UncountedMatches uncounted_by(const Counting& counting, const Database& database) {
  const TournamentSettings settings = TournamentSettings::of(database);
  const UncountedMatches before = database.uncounted_matches();
  UncountedMatches now{.ferret_steps = before.ferret_steps};
  Progress progress("finding the matches that count", database.count_matches());
  database.for_each_match(Database::Detail::replays, [&](const MatchRecord& match) {
    const bool counts = counting.counts(match);
    if (!counts) {
      now.ids.push_back(match.id);
    }
    const bool counted_before = !std::ranges::binary_search(before.ids, match.id);
    if (counts != counted_before && !is_pruned(match)) {
      std::vector<std::int64_t>& steps = now.ferret_steps[index(match.scenario)];
      played_out(database, settings, match, [&](int cell) { steps[cell] += counts ? -1 : 1; });
    }
    progress.advance();
  });
  return now;
}

}  // namespace

Counting counting_of(const Database& database, std::span<const Entrant> entrants) {
  Counting counting{counted_ranges(database), removed_scenarios(database)};
  for (const Entrant& entrant : entrants) {
    if (!entrant.disqualified.empty()) {
      counting.entrants_left_out.insert(entrant.id);
    }
  }
  return counting;
}

void store_counting(Database& database) {
  const Counting counting = counting_of(database, database.entrants());
  if (!is_stored(database, counting)) {
    Editor(database).save_uncounted_matches(uncounted_by(counting, database));
    Editor(database).save_settings({{counting_key, text_of(counting)}});
  }
}

void doubt_stored_counting(Database& database) {
  Editor(database).save_settings({{counting_key, "in doubt"}});
}

std::vector<std::vector<std::int64_t>> counted_ferret_steps(const Database& database,
                                                            const Counting& counting) {
  const UncountedMatches uncounted = is_stored(database, counting)
                                         ? database.uncounted_matches()
                                         : uncounted_by(counting, database);
  std::vector<std::vector<std::int64_t>> all;
  for (const Scenario& scenario : database.scenarios()) {
    std::vector<std::int64_t>& steps = all.emplace_back(database.ferret_visits(scenario));
    std::ranges::transform(steps, uncounted.ferret_steps[index(scenario.id)], steps.begin(),
                           std::minus());
  }
  return all;
}

}  // namespace snakeladder
