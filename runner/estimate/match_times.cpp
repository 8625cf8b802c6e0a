#include "runner/estimate/match_times.hpp"

#include <numeric>

namespace snakeladder {
namespace {

constexpr std::size_t fewest_times_at_a_table = 4;
constexpr std::int64_t stored_ids_to_read = 10'000;

double mean_of(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / double(values.size());
}

// Gives the ticks of the pilot's finished matches and of the latest stored ones, by scenario.
std::map<ScenarioId, std::vector<double>> known_lengths(const Pilot& pilot,
                                                        const Preview& preview) {
  std::map<ScenarioId, std::vector<double>> lengths;
  const auto add = [&](const MatchRecord& match) {
    lengths[match.scenario].push_back(match.ticks);
  };
  for (const PilotMatch& match : pilot.matches) {
    if (!match.seconds_per_tick) {
      add(match.record);
    }
  }
  if (preview.database) {
    const std::int64_t last = number(preview.database->last_match_id().value_or(MatchId{}));
    const MatchId first{std::max<std::int64_t>(0, last - stored_ids_to_read)};
    preview.database->for_each_match(Database::Detail::places, add, {first});
  }
  return lengths;
}

}  // namespace

MatchTimes::MatchTimes(const Pilot& pilot, const Preview& preview) {
  all_ = whole_times(pilot, preview);
  std::map<std::pair<ScenarioId, EntrantId>, Times> by_bot;
  for (std::size_t at = 0; at < all_.size(); ++at) {
    const MatchRecord& match = pilot.matches[at].record;
    by_table_[key_of(match)].push_back(all_[at]);
    by_scenario_[match.scenario].push_back(all_[at]);
    for (const SeatRecord& seat : match.seats) {
      by_bot[{match.scenario, seat.entrant}].push_back(all_[at]);
    }
  }
  for (const auto& [bot, times] : by_bot) {
    mean_of_bot_[bot] = mean_of(times);
  }
  for (const auto& [table, times] : by_table_) {
    Times& alike = by_slowness_[table.first][slowness_of(table.first, table.second).value_or(0)];
    alike.insert(alike.end(), times.begin(), times.end());
  }
}

// A match that was cut short is taken to last as long as the matches that got further did on
// average. One match of max_ticks counts among those, so that there always is one. The matches that
// were cut latest are settled first, and then count for the others.
MatchTimes::Times MatchTimes::whole_times(const Pilot& pilot, const Preview& preview) {
  Times times;
  std::multimap<int, std::size_t, std::greater<>> cut_at_tick;
  for (const PilotMatch& match : pilot.matches) {
    if (match.seconds_per_tick) {
      cut_at_tick.emplace(match.record.ticks, times.size());
    }
    times.push_back(match.seconds);
  }
  const auto finished = known_lengths(pilot, preview);
  auto lengths = finished;
  double guessed_seconds = 0;
  for (const auto& [tick, at] : cut_at_tick) {
    const PilotMatch& match = pilot.matches[at];
    const ScenarioId scenario = match.record.scenario;
    const auto is_longer = [cut = tick](double length) { return length > cut; };
    std::vector<double> longer{
        double(preview.numbering.scenarios[index(scenario)].rules.max_ticks)};
    std::ranges::copy_if(lengths[scenario], std::back_inserter(longer), is_longer);
    lengths[scenario].push_back(mean_of(longer));
    const double rest = (mean_of(longer) - tick) * match.seconds_per_tick.value_or(0);
    times[at] += rest;
    if (!finished.contains(scenario) || std::ranges::none_of(finished.at(scenario), is_longer)) {
      guessed_seconds += rest;
    }
  }
  lengths_are_guessed_ = guessed_seconds > std::reduce(times.begin(), times.end()) / 2;
  return times;
}

std::optional<double> MatchTimes::slowness_of(ScenarioId scenario, const Entrants& table) const {
  double slowness = 0;
  for (const EntrantId bot : table) {
    const auto mean = mean_of_bot_.find({scenario, bot});
    if (mean == mean_of_bot_.end()) {
      return std::nullopt;
    }
    slowness = std::max(slowness, mean->second);
  }
  return slowness;
}

const MatchTimes::Times& MatchTimes::like(const Group& group) const {
  const auto same = by_table_.find(key_of(group));
  if (same != by_table_.end() && same->second.size() >= fewest_times_at_a_table) {
    return same->second;
  }
  if (const std::optional<double> slowness = slowness_of(group.scenario, group.seats)) {
    // The bot has played, so some table of the pilot was at least as slow.
    return by_slowness_.at(group.scenario).lower_bound(*slowness)->second;
  }
  const auto in_scenario = by_scenario_.find(group.scenario);
  return in_scenario != by_scenario_.end() ? in_scenario->second : all_;
}

double MatchTimes::draw(const Group& group, Random& random) const {
  const Times& times = like(group);
  return times[random.below(static_cast<std::uint32_t>(times.size()))];
}

}  // namespace snakeladder
