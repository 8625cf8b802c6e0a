#include "runner/schedule/ladder_scheduler.hpp"

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/table.hpp"
#include "runner/rating/centre.hpp"
#include "runner/rating/provisional.hpp"
#include "runner/schedule/stages.hpp"
#include "storage/group_gatherer.hpp"

namespace snakeladder {

LadderScheduler::LadderScheduler(Setup setup)
    : setup_(std::move(setup)),
      fewest_players_(std::ranges::min(setup_.scenarios, {}, &Scenario::players).players),
      most_players_(std::ranges::max(setup_.scenarios, {}, &Scenario::players).players),
      given_(setup_.scenarios.size()),
      matchmaker_(fewest_players_, scramble(setup_.seed) + number(setup_.first_free)),
      tracker_(setup_.goal, matchmaker_),
      next_group_(number(setup_.first_free)) {}

void LadderScheduler::set_field(std::vector<Entrant> entrants, std::vector<EntrantId> field) {
  const auto has_other_role = [&](EntrantId bot) {
    return entrants[index(bot)].is_reference != entrants_[index(bot)].is_reference;
  };
  // If the goal held for another field, the next call of next() looks at it again.
  goal_is_met_ = goal_is_met_ && field == field_ && std::ranges::none_of(field, has_other_role);
  entrants_ = std::move(entrants);
  field_ = std::move(field);
  last_deaths_.resize(entrants_.size());
  groups_.resize(entrants_.size());
  matchmaker_.grow(entrants_.size());
  for (const EntrantId bot : field_) {
    matchmaker_.set_is_reference(index(bot), entrants_[index(bot)].is_reference);
  }
  seat_field();
}

void LadderScheduler::seat_field() {
  std::vector<EntrantId> field = field_;
  const auto benched =
      std::partition(field.begin(), field.end(), [&](EntrantId bot) { return !bench_.has(bot); });
  const bool too_few = benched - field.begin() < most_players_;
  if (too_few && !bench_must_play_) {
    setup_.announce("warning: too few bots are left for a table, so the benched ones play on");
  }
  bench_must_play_ = too_few;
  std::vector<std::size_t> active;
  std::transform(field.begin(), too_few ? field.end() : benched, std::back_inserter(active),
                 [](EntrantId bot) { return index(bot); });
  matchmaker_.set_active(std::move(active));
}

// The ranking weighs scenarios equally, so each gets the same weight of matches. One that is behind
// the others, as a new one is, gets three times as much.
const Scenario& LadderScheduler::next_scenario() {
  const std::size_t next = std::ranges::min_element(given_) - given_.begin();
  const Scenario& scenario = setup_.scenarios[next];
  const auto size_of = [&](const Scenario& one) {
    return matchmaker_.ratings().totals().size_of(index(one.id));
  };
  const bool is_behind =
      scenario.players > 1 &&
      size_of(scenario) < 0.8 * size_of(*std::ranges::max_element(setup_.scenarios, {}, size_of));
  given_[next] +=
      scenario.players * std::max(1.0, match_weight(scenario.players)) / (is_behind ? 3 : 1);
  return scenario;
}

std::variant<Group, Wait, Done> LadderScheduler::next() {
  const bool all_are_in = groups_in_play_ == 0;
  const bool look_is_due = groups_until_look_ <= 0 && tracker_.check_is_due();
  if (!goal_is_met_ && (look_is_due || (goal_held_ && all_are_in))) {
    look_at_goal();
    goal_is_met_ = goal_held_ && all_are_in;
  }
  if (goal_is_met_) {
    return Done();
  }
  if (goal_held_) {
    return Wait();
  }
  std::optional<std::size_t> guest;
  const std::optional<EntrantId> retry = bench_.take_retry(setup_.now());
  if (retry && std::ranges::count(field_, *retry) != 0) {
    guest = index(*retry);
  }
  // Each group is a round of its own, so no seed comes twice.
  const Scenario& scenario = next_scenario();
  Group group{GroupId{next_group_}, scenario.id, next_group_};
  matchmaker_.set_players(scenario.players);
  for (const std::size_t bot : matchmaker_.next_table(guest)) {
    group.seats.push_back(entrants_[bot].id);
  }
  group.seed = group_seed(setup_.seed, ladder_kind, scenario, group.round, group.seats, entrants_);
  next_group_ += ids_for_group(scenario.players, setup_.stride);
  ++groups_in_play_;
  return group;
}

bool LadderScheduler::still_wants(const Group& group) const {
  return std::ranges::count(setup_.scenarios, group.scenario, &Scenario::id) != 0 &&
         std::ranges::all_of(group.seats,
                             [&](EntrantId bot) { return std::ranges::count(field_, bot) != 0; });
}

bool LadderScheduler::wants_finished(Group& group) {
  const bool wanted = group.id >= setup_.first_of_stage && still_wants(group);
  groups_in_play_ += wanted ? 1 : 0;
  return wanted;
}

void LadderScheduler::on_result(const GroupResult& result) {
  for (const MatchRecord& match : result.matches) {
    watch_forfeits(match, result.is_earlier);
  }
  if (result.is_earlier) {
    recall(result.matches);
    return;
  }
  --groups_in_play_;
  --groups_until_look_;
  if (counts(result.matches)) {
    matchmaker_.observe(take_in(result.matches), index(result.group.scenario));
  }
}

void LadderScheduler::recall(std::span<const MatchRecord> group) {
  if (counts(group)) {
    matchmaker_.recall(take_in(group), index(group.front().scenario));
  }
}

// The running ratings must rest on the same matches as the ranking, since they decide --top.
bool LadderScheduler::counts(std::span<const MatchRecord> group) const {
  return !group.empty() && counting_.counts(group.front());
}

// Counts the group for each of its bots, and gives its places.
GroupPlacings LadderScheduler::take_in(std::span<const MatchRecord> group) {
  for (const EntrantId bot : bots_in(group)) {
    ++groups_[index(bot)];
  }
  placings_.resize(group.size());
  for (std::size_t at = 0; at < group.size(); ++at) {
    placings_[at].clear();
    for (const SeatRecord& seat : group[at].seats) {
      placings_[at].push_back({index(seat.entrant), double(seat.place)});
    }
  }
  return placings_;
}

void LadderScheduler::count_afresh(Counting counting) {
  counting_ = std::move(counting);
  goal_is_met_ = false;
  matchmaker_.forget_results();
  std::ranges::fill(groups_, 0);
}

void LadderScheduler::watch_forfeits(const MatchRecord& match, bool is_earlier) {
  for (Seat seat = 0; seat < match.seats.size(); ++seat) {
    const SeatRecord& record = match.seats[seat];
    last_deaths_[index(record.entrant)] = record.death;
    const auto evidence = std::ranges::find(match.forfeits, seat, &ForfeitRecord::seat);
    // A group that this call finished may begin with stored matches, which come without evidence.
    if (is_earlier || (is_forfeit(record.death) && evidence == match.forfeits.end())) {
      bench_.recall(record.entrant, is_forfeit(record.death));
      continue;
    }
    const auto change = bench_.observe(record.entrant, is_forfeit(record.death), setup_.now());
    if (change == ForfeitBench::Change::none || std::ranges::count(field_, record.entrant) == 0) {
      continue;
    }
    const std::string& bot = entrants_[index(record.entrant)].name;
    setup_.announce(
        change == ForfeitBench::Change::back
            ? fmt::format("{} has finished a match, and is back in the ladder", bot)
            : fmt::format("warning: {} is benched until its files change, but for a rare retry: it "
                          "forfeited its last {} matches, the last by {} ({}){}",
                          bot, ForfeitBench::forfeits_in_a_row, name(record.death),
                          evidence->detail, quoted_tail(evidence->errors)));
    seat_field();
  }
}

// Pages show an event's detail to anybody, so it has none of the bot's output.
std::vector<BotEvent> LadderScheduler::changes_of_bench() const {
  std::vector<BotEvent> events;
  for (const EntrantId id : field_) {
    const Entrant& bot = entrants_[index(id)];
    if (bench_.has_forfeited_too_often(id) && !bot.is_benched) {
      events.push_back(
          {0, id, bot.version, EventKind::benched,
           fmt::format("it forfeited {} matches in a row, the last by {}",
                       ForfeitBench::forfeits_in_a_row, name(last_deaths_[index(id)]))});
    } else if (!bench_.has_forfeited_too_often(id) && bot.is_benched) {
      events.push_back({0, id, bot.version, EventKind::back, "it has finished a match"});
    }
  }
  return events;
}

// Built-in bots would otherwise play hundreds of matches on the ratings of the first dozen.
std::int64_t LadderScheduler::most_at_once() const {
  return std::max<std::int64_t>(most_players_, matchmaker_.ratings().matches() / 200);
}

void LadderScheduler::look_at_goal() {
  groups_until_look_ = groups_in_play_ / 4;
  const Assessment assessment = setup_.assess();
  with_bounds_ = assessment.with_bounds;
  std::vector<GoalTracker::Figures> figures;
  for (const std::size_t bot : matchmaker_.active()) {
    const auto error = assessment.errors.find(entrants_[bot].id);
    figures.push_back({bot, error != assessment.errors.end() ? error->second : INFINITY});
  }
  goal_held_ = tracker_.check(figures, assessment.dispersion);
}

bool LadderScheduler::conclude() {
  if (!setup_.goal.is_set()) {
    matchmaker_.refit();
    return true;
  }
  if (!goal_is_met_) {
    look_at_goal();
    goal_is_met_ = goal_held_;
  }
  return goal_is_met_;
}

std::string LadderScheduler::describe_goal() const {
  std::vector<std::string> parts;
  if (const auto& best = setup_.goal.best) {
    parts.push_back(fmt::format(
        "{:.0f}% sure of the best{}, to within {} Elo{}",
        std::floor(100 * (1 - matchmaker_.doubt().share)),
        best->count > 1 ? fmt::format(" {}", best->count) : "", best->within,
        goal_is_met_ ? "" : fmt::format(" (goal {:.0f}%)", 100 * (1 - Doubt::tolerated))));
    if (!goal_is_met_ && matchmaker_.doubt().share <= Doubt::tolerated &&
        matchmaker_.matches_to_test_leaders() > 0) {
      parts.emplace_back("but they have played too little");
    }
  }
  if (const auto& goal = setup_.goal.error) {
    const auto [bot, error] = tracker_.least_sure();
    const char* remark = with_bounds_.contains(static_cast<EntrantId>(bot))
                             ? ", by its matches, as it has a bound"
                             : "";
    parts.push_back(std::isfinite(error) ? fmt::format("largest error {:.1f}, of {}{} (goal {})",
                                                       error, entrants_[bot].name, remark, *goal)
                                         : fmt::format("not all are rated yet (goal {})", *goal));
  }
  return joined(parts);
}

std::vector<RatingPoint> LadderScheduler::standings() const {
  const LadderRatings& ratings = matchmaker_.ratings();
  const auto groups_of = [&](EntrantId bot) { return groups_[index(bot)]; };
  std::vector<std::int64_t> groups(field_.size());
  std::ranges::transform(field_, groups.begin(), groups_of);
  std::erase(groups, 0);
  const double least_groups = std::max(1.0, groups_to_be_established(std::move(groups)));

  std::vector<double> strengths(entrants_.size());
  for (std::size_t bot = 0; bot < strengths.size(); ++bot) {
    strengths[bot] = ratings[bot].strength;
  }
  std::vector<RatingPoint> points;
  std::vector<std::size_t> for_mean;
  for (const EntrantId bot : field_) {
    if (double(groups_of(bot)) >= least_groups) {
      points.push_back({ratings.matches(), bot});
      if (index(bot) < ratings.tiers().bots() && !bench_.has_forfeited_too_often(bot)) {
        for_mean.push_back(index(bot));
      }
    }
  }
  const double zero = Centre(ratings.tiers(), strengths, for_mean).mean_of(strengths);
  for (RatingPoint& point : points) {
    point.elo = (strengths[index(point.entrant)] - zero) * elo_per_strength;
  }
  std::ranges::sort(points, std::greater(), &RatingPoint::elo);
  return points;
}

Scheduler::Status LadderScheduler::status() const {
  constexpr std::size_t most_rows = 200;
  Table table{{{"rank"}, {"bot"}, {"elo", 0}, {"matches"}}};
  for (const RatingPoint& point : standings()) {
    if (table.rows.size() < most_rows) {
      table.rows.push_back({std::ssize(table.rows) + 1, entrants_[index(point.entrant)].name,
                            point.elo, matchmaker_.ratings()[index(point.entrant)].matches});
    }
  }
  Status status{describe_goal(), aligned_lines(table)};
  if (setup_.goal.is_set()) {
    status.matches_left = tracker_.matches_left();
  }
  std::vector<std::string> benched;
  for (const EntrantId bot : field_) {
    if (bench_.has(bot)) {
      benched.emplace_back(entrants_[index(bot)].name);
    }
  }
  if (!benched.empty()) {
    status.details.insert(status.details.begin(), "benched: " + joined(benched));
  }
  return status;
}

}  // namespace snakeladder
