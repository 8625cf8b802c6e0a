#include "runner/analysis/ranker.hpp"

#include <tuple>

#include "runner/analysis/standing_order.hpp"
#include "runner/base/strings.hpp"
#include "runner/rating/provisional.hpp"
#include "runner/schedule/forfeit_bench.hpp"

namespace snakeladder {
namespace {

bool has_played(const Standing& bot) { return bot.matches > 0; }

}  // namespace

Ranker::Ranker(const Results& results, RankOptions options)
    : source_(results.source),
      options_(std::move(options)),
      prior_(options_.prior.value_or(results.default_prior)),
      counting_(results.counting_for(options_.scenarios, options_.excluded)),
      by_scenario_(results.registry.entrants.size()),
      attendance_(results.registry.entrants.size()) {
  for (const Entrant& entrant : results.registry.entrants) {
    all_.push_back({entrant, entrant.name});
    if (entrant.listed && !results.registry.bots.empty()) {
      all_.back().failure = results.registry.bots[index(entrant.bot)].failure.cause;
    }
  }
  ranking_.notes = results.notes;
  ranking_.knows_forfeits = results.knows_forfeits;
  ranking_.is_of_experiment = results.is_experiment;
  if (!options_.scenarios.is_made()) {
    for (const ScenarioId removed : results.counting.scenarios_left_out) {
      // A scenario that has gained a list leaves its name to the scenarios that the list makes.
      const std::vector<std::string> name{results.scenarios[index(removed)]};
      const bool keeps_name = results.scenarios_chosen({name}) == name;
      ranking_.notes.push_back(
          fmt::format("the scenario {} was removed from the config, so only {} rates its matches",
                      name.front(), keeps_name ? "--scenario" : "rank --by scenario"));
    }
  }
  if (results.contest && !options_.rank_by && !options_.scenarios.is_made()) {
    take_places_from(ranking_.contest.emplace(*results.contest));
  }
  if (options_.anchor) {
    anchor_ = results.find_entrants(options_.anchor->first).front();
  }
}

void Ranker::take_places_from(const ContestStandings& contest) {
  for (const auto& [entrant, place] : contest.places) {
    Standing& bot = all_[index(entrant)];
    if (!counting_.leaves_out(entrant)) {
      bot.place = place;
    } else {
      ranking_.notes.push_back(fmt::format(
          "the {} was played with {}, whose results still decide the others' places{}",
          contest.format->name, bot.label,
          bot.entrant.disqualified.empty() ? "" : "; `snakeladder run` plays it again without"));
    }
  }
  for (const Standing& bot : all_) {
    if (bot.entrant.listed && !bot.entrant.version.empty() && !bot.place &&
        !counting_.leaves_out(bot.entrant.id)) {
      ranking_.notes.push_back(
          fmt::format("the {} was played without {}; `snakeladder run` brings it in",
                      contest.format->name, bot.label));
    }
  }
  if (contest.rounds_ended < contest.rounds) {
    ranking_.notes.push_back(fmt::format("{} of {} have been played", contest.rounds_ended,
                                         counted(contest.rounds, "round")));
  }
}

bool Ranker::counts(const Results::Match& match) const {
  return snakeladder::counts(counting_, match);
}

std::span<const Placing> Ranker::placings_of(const Results::Match& match) {
  placings_.resize(match.seats.size());
  std::ranges::transform(match.seats, placings_.begin(), &Results::Seat::placing);
  return placings_;
}

void Ranker::count(const Results::Match& match) {
  if (!counts(match)) {
    excluded_matches_ += counting_.leaves_out(static_cast<ScenarioId>(match.scenario)) ? 0 : 1;
    return;
  }
  const std::span<const Placing> placings = placings_of(match);
  by_scenario_.add(match.scenario, placings);
  groups_ += ranking_.matches == 0 || match.group != last_group_ ? 1 : 0;
  last_group_ = match.group;
  ++ranking_.matches;
  ranking_.largest_table = std::max(ranking_.largest_table, placings.size());
  // Copies of a bot win or draw together. A table of nothing else is a draw.
  const Placing best = std::ranges::min(placings, {}, &Placing::place);
  const auto is_rival_at_top = [&](const Placing& other) {
    return other.place == best.place && other.entrant != best.entrant;
  };
  const bool is_draw = std::ranges::any_of(placings, is_rival_at_top) ||
                       (placings.size() > 1 && !has_rivals(placings));
  for (const Results::Seat& seat : match.seats) {
    Standing& standing = all_[seat.placing.entrant];
    Attendance& attendance = attendance_[seat.placing.entrant];
    attendance.groups += standing.matches == 0 || match.group != attendance.last_group ? 1 : 0;
    attendance.last_group = match.group;
    attendance.last_played =
        std::max(attendance.last_played, std::pair(match.ended_ms, ranking_.matches));
    standing.forfeits += seat.forfeited ? 1 : 0;
    standing.ferret_visits += seat.ferret_visits;
    if (attendance.last_match != ranking_.matches) {
      attendance.last_match = ranking_.matches;
      ++standing.matches;
      ++attendance.forfeits_in_a_row;
    }
    // A match lengthens the streak by one, unless some copy of the bot got through it.
    if (!seat.forfeited) {
      attendance.forfeits_in_a_row = 0;
    }
    if (seat.placing.place == best.place && attendance.last_match_at_top != ranking_.matches) {
      attendance.last_match_at_top = ranking_.matches;
      ++(is_draw ? standing.draws : standing.wins);
    }
  }
}

void Ranker::take_over(const Ranker& other, std::size_t scenario) {
  by_scenario_.add(scenario, other.by_scenario_);
  groups_ += other.groups_;
  ranking_.matches += other.ranking_.matches;
  ranking_.largest_table = std::max(ranking_.largest_table, other.ranking_.largest_table);
  for (std::size_t bot = 0; bot < all_.size(); ++bot) {
    for (const auto count : {&Standing::matches, &Standing::wins, &Standing::draws,
                             &Standing::forfeits, &Standing::ferret_visits}) {
      all_[bot].*count += other.all_[bot].*count;
    }
    Attendance& attendance = attendance_[bot];
    const Attendance& added = other.attendance_[bot];
    attendance.groups += added.groups;
    if (added.last_played > attendance.last_played) {
      attendance.last_played = added.last_played;
      attendance.forfeits_in_a_row = added.forfeits_in_a_row;
    }
  }
}

void Ranker::fit() {
  // A contest in which there have been only byes ranks nobody.
  if (ranking_.matches == 0) {
    for (Standing& bot : all_) {
      bot.place.reset();
    }
  }
  totals_ = &by_scenario_.sum();
  check_connections();
  const Fit* earlier = options_.earlier_fit;
  ranking_.fit = earlier != nullptr && !earlier->strengths.empty()
                     ? fit_strengths(*totals_, {earlier->prior_deviation}, earlier->strengths)
                     : fit_strengths(*totals_, prior_);
  scatter_.emplace(ranking_.fit.strengths, by_scenario_);
  if (options_.lists_last_played) {
    list_last_played();
  }
  mark_provisional();
  find_old_versions();
  for (const Standing& bot : all_) {
    ranking_.played.push_back(bot.matches);
  }
  centre_on(candidates_for_centre());
}

void Ranker::centre_on(std::span<const std::size_t> candidates) {
  ranking_.centre = Centre(Tiers(*totals_), ranking_.fit.strengths, candidates);
  const double zero = ranking_.centre.mean_of(ranking_.fit.strengths) * elo_per_strength -
                      (options_.anchor ? options_.anchor->second : 0);
  ranking_.elos.clear();
  for (std::size_t bot = 0; bot < all_.size(); ++bot) {
    all_[bot].elo = ranking_.fit.strengths[bot] * elo_per_strength - zero;
    all_[bot].bound = ranking_.centre.bound(bot);
    ranking_.elos.push_back(all_[bot].elo);
  }
  list_standings();
}

std::vector<double> Ranker::scenario_weights() const {
  return by_scenario_.has_several() ? by_scenario_.weights() : std::vector<double>();
}

std::vector<Ranker::Defiance> Ranker::defiance_of(std::span<const double> supposed_elos) const {
  std::vector<Defiance> all(all_.size());
  for (const auto& [first, second, scores] : totals_->pairs()) {
    for (const auto& [bot, other, score] :
         {std::tuple(first, second, scores.first), std::tuple(second, first, scores.second)}) {
      const double expected =
          expected_score((supposed_elos[bot] - all_[other].elo) / elo_per_strength);
      all[bot].surprise += score - scores.weight() * expected;
      all[bot].information += scores.weight() * expected * (1 - expected);
    }
  }
  return all;
}

void Ranker::weigh(const Results::Match& match) {
  if (counts(match)) {
    weigh_in(match.scenario, match);
  }
}

void Ranker::weigh_in(std::size_t scenario, const Results::Match& match) {
  scatter_.value().add(match.group, placings_of(match), scenario);
}

Intervals Ranker::intervals() {
  scatter_.value().close_group();
  std::vector<bool> is_exact(all_.size());
  for (const Standing& bot : ranking_.standings) {
    is_exact[index(bot.entrant.id)] = true;
  }
  // The gap to an old version needs that one's exact errors too, for as many as there is room for.
  std::size_t exact = ranking_.standings.size();
  for (const Standing& bot : ranking_.standings) {
    if (bot.old_version && options_.scope == Intervals::Scope::ratings_and_gaps &&
        exact < most_listed_bots) {
      is_exact[index(*bot.old_version)] = true;
      ++exact;
    }
  }
  return {*totals_, ranking_.fit, *scatter_, ranking_.centre, options_.scope, is_exact};
}

Ranking Ranker::finish_with(const Intervals& intervals) {
  for (Standing& bot : ranking_.standings) {
    bot.error = intervals.error(index(bot.entrant.id));
    bot.error_in_tier = intervals.error_in_tier(index(bot.entrant.id));
  }
  if (options_.scope == Intervals::Scope::ratings_and_gaps) {
    add_ranges_and_leads(ranking_, intervals);
    find_links_to_old_versions();
    add_leads_over_old_versions(ranking_, intervals);
  }
  ranking_.dispersion = intervals.dispersion();
  if (options_.measures_spread) {
    ranking_.spread = spread_of(*totals_, ranking_.fit, scatter_.value(), ranking_.centre,
                                intervals, established_bots(), groups_);
  }
  if (options_.claim) {
    ranking_.doubt = doubt_about_order(*options_.claim, ranking_, *totals_);
  }
  return std::move(ranking_);
}

// Gives the first bot that has played and is not among those reached, or null.
const Standing* Ranker::first_unreached(const std::vector<bool>& reached) const {
  const auto found = std::ranges::find_if(all_, [&](const Standing& standing) {
    return has_played(standing) && !reached[index(standing.entrant.id)];
  });
  return found == all_.end() ? nullptr : &*found;
}

// The version is added only if the name alone could mean another version that has played.
std::string Ranker::name_with_version(const Standing& bot) const {
  const bool is_ambiguous = std::ranges::any_of(all_, [&](const Standing& other) {
    return &other != &bot && other.entrant.name == bot.entrant.name && has_played(other);
  });
  return is_ambiguous ? bot.entrant.name + '@' + bot.entrant.version : bot.entrant.name;
}

void Ranker::check_connections() {
  const auto first = std::ranges::find_if(all_, has_played);
  if (first == all_.end()) {
    ranking_.notes.emplace_back(
        excluded_matches_ > 0
            ? "every match had a bot that is excluded or disqualified, so nobody is ranked"
            : "no matches have been played, so nobody is ranked");
    return;
  }
  if (groups_ == 1) {
    ranking_.notes.emplace_back("all matches are in one group, so the intervals say little");
  }
  const auto id = index(first->entrant.id);
  if (const Standing* apart = first_unreached(totals_->reached_from(id))) {
    ranking_.notes.push_back(fmt::format(
        "no chain of matches links {} and {}: the ratings of pools that never met cannot be "
        "compared",
        name_with_version(*first), name_with_version(*apart)));
  }
  if (prior_.deviation != 0) {
    return;
  }
  // Without a prior, a chain of wins or draws must lead from the first bot to each other, and back.
  for (const int by_score : {1, -1}) {
    if (const Standing* apart = first_unreached(totals_->reached_from(id, by_score))) {
      refuse(
          "{}: without a prior there are no finite ratings: {} never won or drew against {}, "
          "directly or through other bots. Leave out --prior 0",
          source_, name_with_version(by_score > 0 ? *first : *apart),
          name_with_version(by_score > 0 ? *apart : *first));
    }
  }
}

void Ranker::list_last_played() {
  const auto when = [&](const Standing& bot) {
    return attendance_[index(bot.entrant.id)].last_played;
  };
  std::map<std::string_view, Standing*> last_by_name;
  for (Standing& bot : all_) {
    Standing*& last = last_by_name[bot.entrant.name];
    if (bot.is_rated() && (last == nullptr || when(*last) < when(bot))) {
      last = &bot;
    }
  }
  for (Standing& bot : all_) {
    Standing* last = last_by_name[bot.entrant.name];
    if (bot.entrant.listed && last != nullptr && last != &bot) {
      bot.entrant.listed = false;
      last->entrant.listed = true;
      anchor_ = anchor_ == bot.entrant.id ? last->entrant.id : anchor_;
    }
  }
}

// An experiment lists versions side by side, and none of them replaces another.
void Ranker::find_old_versions() {
  if (ranking_.is_of_experiment) {
    return;
  }
  std::map<std::string_view, const Entrant*> latest;
  for (const Standing& bot : all_) {
    if (!bot.entrant.listed && has_played(bot)) {
      const Entrant*& known = latest[bot.entrant.name];
      if (known == nullptr || known->listed_order <= bot.entrant.listed_order) {
        known = &bot.entrant;
      }
    }
  }
  for (Standing& bot : all_) {
    if (const auto old = latest.find(bot.entrant.name); bot.entrant.listed && old != latest.end()) {
      bot.old_version = old->second->id;
    }
  }
}

// Nearly always all bots are linked, so that one search serves them all.
void Ranker::find_links_to_old_versions() {
  std::vector<std::vector<bool>> pools;
  for (Standing& bot : ranking_.standings) {
    if (!bot.old_version || !has_played(bot)) {
      continue;
    }
    const std::size_t id = index(bot.entrant.id);
    auto pool = std::ranges::find_if(pools, [&](const std::vector<bool>& one) { return one[id]; });
    if (pool == pools.end()) {
      pool = pools.insert(pool, totals_->reached_from(id));
    }
    bot.is_linked_to_old = (*pool)[index(*bot.old_version)];
  }
}

// Only the config's bots decide how many groups are enough, so that --all moves no rating.
void Ranker::mark_provisional() {
  const auto groups_of = [&](const Standing& bot) {
    return attendance_[index(bot.entrant.id)].groups;
  };
  std::vector<std::int64_t> groups;
  for (const Standing& bot : all_) {
    if (bot.entrant.listed && bot.is_rated()) {
      groups.push_back(groups_of(bot));
    }
  }
  const double enough = groups_to_be_established(std::move(groups));
  for (Standing& bot : all_) {
    bot.provisional = !ranking_.contest && !counting_.leaves_out(bot.entrant.id) &&
                      double(groups_of(bot)) < enough;
  }
}

std::vector<std::size_t> Ranker::candidates_for_centre() const {
  if (anchor_) {
    if (!has_played(all_[index(*anchor_)])) {
      refuse("the anchor {} has no matches in the fit", options_.anchor.value().first);
    }
    return {index(*anchor_)};
  }
  return established_bots();
}

// Gives the config's bots that are neither provisional nor benched, or else all that have played.
std::vector<std::size_t> Ranker::established_bots() const {
  std::vector<std::size_t> played;
  std::vector<std::size_t> current;
  for (std::size_t at = 0; at < all_.size(); ++at) {
    const Standing& bot = all_[at];
    const bool is_benched = attendance_[at].forfeits_in_a_row >= ForfeitBench::forfeits_in_a_row;
    if (has_played(bot)) {
      played.push_back(at);
    }
    if (has_played(bot) && bot.entrant.listed && !bot.provisional && !is_benched) {
      current.push_back(at);
    }
  }
  return current.empty() ? played : current;
}

void Ranker::list_standings() {
  std::vector<Standing>& listed = ranking_.standings;
  listed.clear();
  std::ranges::copy_if(all_, std::back_inserter(listed), [&](const Standing& bot) {
    // A disqualified bot keeps its row, but one that the user has excluded does not.
    const bool is_excluded =
        counting_.leaves_out(bot.entrant.id) && bot.entrant.disqualified.empty();
    return !is_excluded && (bot.entrant.listed || (options_.all && bot.is_rated()));
  });
  if (options_.all && listed.size() > most_listed_bots) {
    refuse("--all: {} has {} bots and versions, and a ranking can list at most {}", source_,
           with_commas(std::ssize(listed)), with_commas(most_listed_bots));
  }
  put_in_order(listed);
  std::map<std::string, int> uses;
  for (const Standing& standing : listed) {
    ++uses[standing.entrant.name];
  }
  for (Standing& standing : listed) {
    if (uses[standing.entrant.name] > 1) {
      standing.label += "@" + standing.entrant.version;
    }
  }
  name_all_entrants();
}

// A version that is not listed can still appear as an opponent. Its name alone would then be taken
// for the listed version's, or for that of another version that has played.
void Ranker::name_all_entrants() {
  std::map<std::string_view, std::set<EntrantId>> versions_shown;
  for (const Standing& bot : all_) {
    if (has_played(bot) || bot.entrant.listed) {
      versions_shown[bot.entrant.name].insert(bot.entrant.id);
    }
  }
  ranking_.names.clear();
  for (const Standing& bot : all_) {
    const std::set<EntrantId>& versions = versions_shown[bot.entrant.name];
    const bool has_namesake = versions.size() > versions.count(bot.entrant.id);
    ranking_.names.push_back(bot.entrant.name + (has_namesake ? '@' + bot.entrant.version : ""));
  }
  for (const Standing& bot : ranking_.standings) {
    ranking_.names[index(bot.entrant.id)] = bot.label;
  }
}

}  // namespace snakeladder
