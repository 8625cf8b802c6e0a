#include "runner/estimate/forecast.hpp"

#include "runner/base/console.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/estimate/match_places.hpp"
#include "runner/estimate/match_times.hpp"
#include "runner/estimate/rehearsal.hpp"
#include "runner/schedule/contest_scheduler.hpp"
#include "runner/schedule/plan_scheduler.hpp"
#include "runner/tournament/ladder.hpp"

namespace snakeladder {
namespace {

constexpr std::int64_t matches_to_sample = 20'000;
constexpr std::int64_t matches_to_rehearse = 200'000;
constexpr std::int64_t results_to_rate_a_bot = 20;
constexpr double seconds_for_closer_look = 10;
// No further rehearsal starts after so many, or after so long.
constexpr std::size_t most_rehearsals = 25;
constexpr std::chrono::seconds time_for_rehearsals{2};

// What is to be forecast.
struct Script {
  // This makes a scheduler, and has the rehearsal play it.
  using Rehearse = std::function<Extent(Rehearsal&)>;

  Rehearse to_sample;
  Rehearse to_end;
  bool follows_results = false;  // The tables depend on the results.
  bool has_goal = false;         // So does the number of matches.
  std::size_t top = 0;           // The goal is to find so many best bots.
};

double most_matches_of(const RunLimits& limits) {
  return limits.matches ? double(*limits.matches) : INFINITY;
}

// Gives the first groups that would be played if every match were won by chance.
std::vector<Group> sample_groups(const ForecastRequest& request, const Script& script) {
  std::map<GroupId, Group> groups;
  Random random(1);
  const auto play = [&](const Rotation& rotation, MatchRecord& match) {
    groups.try_emplace(match.group, *rotation.group);
    for (SeatRecord& seat : match.seats) {
      seat.place = 2;
    }
    match.seats[random.below(static_cast<std::uint32_t>(match.seats.size()))].place = 1;
    return 0.0;
  };
  Rehearsal rehearsal(request.preview, {.most_matches = most_matches_of(request.limits),
                                        .matches_to_rehearse = matches_to_sample,
                                        .play = play});
  script.to_sample(rehearsal);
  std::vector<Group> sample;
  sample.reserve(groups.size());
  for (auto& [id, group] : groups) {
    sample.push_back(std::move(group));
  }
  return sample;
}

// How long --top takes depends on the small gaps at the cut, which even play hardly shows. So this
// adds a second pilot, which seats only the bots near the cut in the same groups.
void look_closer_at_cut(const ForecastRequest& request, std::size_t top, std::vector<Group> groups,
                        Pilot& pilot) {
  const Preview& preview = request.preview;
  Entrants near = MatchPlaces(pilot, preview).near_cut(top, preview.config.most_players());
  Random random(1);
  for (Group& group : groups) {
    random.shuffle(std::span(near));
    std::copy_n(near.begin(), group.seats.size(), group.seats.begin());
    group.seed = static_cast<Seed>(random.next() >> 15U);
  }
  Pilot closer = play_pilot(preview, request.sandbox, std::move(groups),
                            {request.limits.workers, true, seconds_for_closer_look});
  for (PilotMatch& match : closer.matches) {
    // The first pilot has counted the starts of kept bots.
    match.warm_up_seconds = 0;
    pilot.matches.push_back(std::move(match));
  }
}

// A match has one core, or its share if there are more workers than cores. With fewer workers, its
// bots may think at the same time and so use more than one.
double cores_for_a_match(const Pilot& pilot) {
  double processor_seconds = 0;
  double seconds = 0;
  for (const PilotMatch& match : pilot.matches) {
    seconds += match.seconds + match.warm_up_seconds;
    for (const SeatRecord& seat : match.record.seats) {
      processor_seconds += double(seat.cpu_us) / 1e6;
    }
  }
  const double share = double(default_workers()) / pilot.workers;
  return std::min(share, std::max(1.0, processor_seconds / seconds));
}

// Rehearses to the end several times, and gives the extents with the shortest first.
std::vector<Extent> rehearse_to_end(const ForecastRequest& request, const Script& script,
                                    const Pilot& pilot, const MatchTimes& times,
                                    std::int64_t workers) {
  std::optional<MatchPlaces> places;
  if (script.follows_results) {
    places.emplace(pilot, request.preview);
  }
  if (places && script.has_goal && places->fewest_results() < results_to_rate_a_bot) {
    say("note: some bots have fewer than {} results, so the way to the goal is a rough guess. "
        "Estimate again when the ladder has played for a while",
        results_to_rate_a_bot);
  }
  std::vector<double> warm_ups;
  for (const PilotMatch& match : pilot.matches) {
    if (match.warm_up_seconds > 0) {
      warm_ups.push_back(match.warm_up_seconds);
    }
  }
  // The writer has a core to itself only if the workers leave one.
  const bool shares_cores = workers >= request.cores.value_or(default_workers());

  Random random(1);
  std::vector<Extent> extents;
  const Clock::time_point end = Clock::now() + time_for_rehearsals;
  do {
    const std::vector<double> strengths =
        places ? places->draw_strengths(random) : std::vector<double>();
    const std::uint64_t luck = random.next();
    // Each worker starts its kept bots as often as one of the pilot's did.
    std::size_t warm_ups_left = warm_ups.size() * workers / pilot.workers;
    const auto play = [&](const Rotation& rotation, MatchRecord& match) {
      if (places) {
        places->settle(match, rotation.rotation, strengths, scramble(luck + index(match.group)));
      }
      double seconds = times.draw(*rotation.group, random);
      if (warm_ups_left > 0) {
        --warm_ups_left;
        seconds += warm_ups[warm_ups_left % warm_ups.size()];
      }
      return seconds + (shares_cores ? pilot.write_seconds : 0);
    };
    const RunLimits& limits = request.limits;
    Rehearsal rehearsal(request.preview,
                        {workers, pilot.write_seconds, most_matches_of(limits),
                         limits.time ? limits.time->count() : INFINITY, matches_to_rehearse, play});
    extents.push_back(script.to_end(rehearsal));
    // Without a goal, so many matches leave nothing to chance.
    if (!script.has_goal && extents.back().matches > matches_to_sample) {
      break;
    }
  } while (extents.size() < most_rehearsals && Clock::now() < end);
  std::ranges::sort(extents, {}, &Extent::seconds);
  return extents;
}

void say_what_pilot_showed(const Pilot& pilot, const MatchTimes& times) {
  const auto cut = std::ranges::count_if(
      pilot.matches, [](const PilotMatch& match) { return match.seconds_per_tick.has_value(); });
  const auto forfeited = std::ranges::count_if(pilot.matches, has_forfeit, &PilotMatch::record);
  say("the pilot played {}{}, and stored nothing",
      counted(std::ssize(pilot.matches), "match", "matches"),
      cut > 0 ? fmt::format(", cut {} short", cut) : "");
  if (forfeited > 0) {
    say("warning: {} of them had a forfeit; `snakeladder check` says why", with_commas(forfeited));
  }
  if (times.lengths_are_guessed()) {
    say("note: no long match was seen to its end, so they are taken to last until max_ticks. If "
        "they end sooner, play takes less time");
  }
}

Forecast forecast(const ForecastRequest& request, const Script& script) {
  const Progress progress("estimating");
  std::vector<Group> groups = sample_groups(request, script);
  if (groups.empty()) {
    return {};
  }
  Pilot pilot = play_pilot(request.preview, request.sandbox, groups,
                           {request.limits.workers, script.has_goal});
  if (script.top > 0) {
    look_closer_at_cut(request, script.top, std::move(groups), pilot);
  }
  const MatchTimes times(pilot, request.preview);
  say_what_pilot_showed(pilot, times);

  const double cores_each = cores_for_a_match(pilot);
  const std::int64_t workers =
      request.cores ? std::max(1LL, std::llround(double(*request.cores) / cores_each))
                    : request.limits.workers;
  const std::vector<Extent> extents = rehearse_to_end(request, script, pilot, times, workers);
  const auto [fewest, most] = std::ranges::minmax(extents, {}, &Extent::matches);
  if (script.has_goal && most.matches > 2 * fewest.matches && std::isfinite(most.matches)) {
    say("note: when the goal is met is partly luck: {} simulations took from {} to {} matches",
        extents.size(), with_commas(std::llround(fewest.matches)),
        with_commas(std::llround(most.matches)));
  }
  const Extent& median = extents[extents.size() / 2];
  return {median.matches, median.worker_seconds * cores_each, median.seconds};
}

}  // namespace

Forecast forecast_run(const ForecastRequest& request, Shard shard) {
  const Preview& preview = request.preview;
  const auto missing = static_cast<double>(preview.missing_matches(shard));
  const bool is_contest = preview.config.format->is_contest();
  const auto rehearse = [&](Rehearsal& rehearsal) {
    if (is_contest) {
      const std::unique_ptr<Contest> contest = Contest::make(preview.contest());
      ContestScheduler scheduler(*contest, preview.config.seed, preview.entrants);
      return rehearsal.play(scheduler, missing);
    }
    const Plan plan = preview.plan();
    PlanScheduler scheduler(plan, shard, preview.entrants);
    return rehearsal.play(scheduler, missing);
  };
  return missing > 0 ? forecast(request, {rehearse, rehearse, is_contest}) : Forecast();
}

Forecast forecast_ladder(const ForecastRequest& request, const Goal& goal) {
  const Preview& preview = request.preview;
  const GroupId first_free = preview.numbering.first_free_group(preview.stages);
  const bool goes_on = !preview.stages.empty() && preview.stages.back().kind == ladder_kind;
  Entrants field(preview.bots.size());
  std::ranges::transform(preview.bots, field.begin(), &Contestant::entrant);
  const auto rehearse = [&](const Goal& aim, Rehearsal& rehearsal) {
    const auto assess = [&] { return assess_for_goal(results_with(preview, rehearsal.results())); };
    LadderScheduler scheduler(
        {.scenarios = preview.scenarios,
         .stride = preview.numbering.stride,
         .seed = preview.config.seed,
         .first_of_stage = goes_on ? GroupId{preview.stages.back().first_group} : first_free,
         .first_free = first_free,
         .goal = aim,
         .assess = assess,
         .announce = [](const std::string& /*news*/) {},
         .now = [&] { return rehearsal.now(); }});
    scheduler.set_field(preview.entrants, field);
    return rehearsal.play(scheduler, aim.is_set() ? std::nullopt : std::optional<double>(INFINITY));
  };
  // The pilot must rate all the bots, so its tables are those of a ladder without a goal.
  return forecast(request, {std::bind_front(rehearse, Goal()), std::bind_front(rehearse, goal),
                            true, goal.is_set(), goal.best ? goal.best->count : 0});
}

}  // namespace snakeladder
