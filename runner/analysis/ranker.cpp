#include "runner/analysis/ranker.hpp"

#include <tuple>

#include "runner/base/parallel.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/entrant_names.hpp"
#include "runner/rating/provisional.hpp"

namespace snakeladder {
namespace {

// Ratings that differ by less are equal: the fit is not more exact.
constexpr double rounding_in_elo = 1e-6;

bool has_played(const Standing& bot) { return bot.matches > 0; }

// A bye earns a place without a match. Such a bot's rating is the prior's.
bool is_ranked(const Standing& bot) {
  return has_played(bot) || (bot.place && bot.place->points > 0);
}

// Best first, and equals by name, whatever order the bots came in. In a contest its places come
// before the ratings, which only order the bots that share one.
void put_in_order(std::vector<Standing>& bots) {
  const auto tier = [](const Standing& bot) {
    const ContestStandings::Place place = bot.place.value_or(ContestStandings::Place{-1});
    return std::tuple(!is_ranked(bot), !bot.entrant.disqualified.empty(), bot.provisional,
                      is_ranked(bot) ? -place.points : 0, is_ranked(bot) ? -place.tiebreak : 0);
  };
  std::ranges::sort(bots, {}, [&](const Standing& bot) {
    return std::pair(tier(bot), is_ranked(bot) ? -bot.elo : 0);
  });
  const auto differ = [&](const Standing& one, const Standing& next) {
    return tier(one) != tier(next) || (is_ranked(one) && one.elo - next.elo > rounding_in_elo);
  };
  for (auto first = bots.begin(); first != bots.end();) {
    auto end = std::adjacent_find(first, bots.end(), differ);
    end += end != bots.end() ? 1 : 0;
    std::ranges::sort(first, end, {}, [](const Standing& bot) {
      return std::tie(bot.entrant.name, bot.entrant.version);
    });
    const bool shares = first->place && first != bots.begin() && tier(*first) == tier(first[-1]);
    for (const std::int64_t rank = shares ? first[-1].rank : first - bots.begin() + 1; first != end;
         ++first) {
      first->rank = is_ranked(*first) ? rank : 0;
    }
  }
}

// An established bot is ranked among its like. A provisional one could belong anywhere.
void add_ranges_and_leads(std::vector<Standing>& bots, const Fit& fit, const Intervals& intervals) {
  std::vector<std::size_t> ranked;
  std::size_t established = 0;
  for (const Standing& bot : bots) {
    if (is_ranked(bot)) {
      ranked.push_back(index(bot.entrant.id));
      established += bot.provisional ? 0 : 1;
    }
  }
  for_each_in_parallel(ranked.size(), [&](std::size_t at) {
    Standing& bot = bots[at];
    const auto rivals = std::span(ranked).first(bot.provisional ? ranked.size() : established);
    const RankRange range = rank_range(ranked[at], rivals, fit, intervals);
    bot.range = {std::min(range.best, bot.rank), std::max(range.worst, bot.rank)};
    if (at + 1 < ranked.size()) {
      bot.lead = {bot.elo - bots[at + 1].elo, intervals.gap_error(ranked[at], ranked[at + 1])};
    }
  });
}

// No claim holds for an order that is not that of the strengths, as a contest's may not be.
double doubt_about_order(const BestBots& claim, const Ranking& ranking, const PairTotals& totals) {
  constexpr std::size_t draws = 4000;
  std::vector<std::size_t> order;
  for (const Standing& bot : ranking.standings) {
    if (is_ranked(bot)) {
      order.push_back(index(bot.entrant.id));
    }
  }
  const auto leads = [&](std::size_t one, std::size_t other) {
    return ranking.elos[one] > ranking.elos[other] + rounding_in_elo;
  };
  if (order.size() <= claim.count || !std::ranges::is_sorted(order, leads)) {
    return 1;
  }
  const Information information(totals, ranking.fit.strengths, ranking.fit.penalty());
  Random random(1);
  return doubt_about(claim, order, ranking.fit, information, ranking.dispersion, draws, random)
      .share;
}

}  // namespace

Ranker::Ranker(const Results& results, RankOptions options)
    : source_(results.source),
      options_(std::move(options)),
      prior_(options_.prior.value_or(results.default_prior)),
      exclusion_(results, options_.excluded),
      wanted_scenarios_(results.scenarios_named(options_.scenario)),
      by_scenario_(results.entrants.size()),
      attendance_(results.entrants.size()) {
  for (const Entrant& entrant : results.entrants) {
    all_.push_back({entrant, entrant.name});
    ranking_.names.push_back(entrant.name);
  }
  ranking_.notes = results.notes;
  if (results.contest && !options_.rank_by && !options_.scenario) {
    take_places_from(ranking_.contest.emplace(*results.contest));
  }
  if (options_.anchor) {
    anchor_ = entrants_named(results.entrants, options_.anchor->first, source_).front();
  }
}

void Ranker::take_places_from(const ContestStandings& contest) {
  for (const auto& [entrant, place] : contest.places) {
    Standing& bot = all_[index(entrant)];
    if (!exclusion_.has(entrant)) {
      bot.place = place;
    } else {
      ranking_.notes.push_back(fmt::format(
          "the {} was played with {}, whose results still decide the others' places{}",
          name(contest.format), bot.label,
          bot.entrant.disqualified.empty() ? "" : "; `snakeladder run` plays it again without"));
    }
  }
  for (const Standing& bot : all_) {
    if (bot.entrant.listed && !bot.entrant.version.empty() && !bot.place &&
        !exclusion_.has(bot.entrant.id)) {
      ranking_.notes.push_back(
          fmt::format("the {} was played without {}; `snakeladder run` brings it in",
                      name(contest.format), bot.label));
    }
  }
  if (contest.rounds_ended < contest.rounds) {
    ranking_.notes.push_back(fmt::format("{} of {} have been played", contest.rounds_ended,
                                         counted(contest.rounds, "round")));
  }
}

std::span<const Placing> Ranker::placings_of(const Results::Match& match) {
  placings_.clear();
  if (wanted_scenarios_[match.scenario]) {
    for (const Results::Seat& seat : exclusion_.applied_to(match).seats) {
      placings_.push_back(seat.placing);
    }
  }
  return placings_;
}

void Ranker::count(const Results::Match& match) {
  const auto& [group, scenario, seats] = match;
  const std::span<const Placing> placings = placings_of(match);
  if (placings.empty()) {
    return;
  }
  by_scenario_.add(scenario, placings);
  groups_ += ranking_.matches++ == 0 || group != last_group_ ? 1 : 0;
  last_group_ = group;
  const double best = std::ranges::min(placings, {}, &Placing::place).place;
  const bool shared = std::ranges::count(placings, best, &Placing::place) > 1;
  for (const auto& [placing, ferret_visits] : seats) {
    if (Standing& standing = all_[placing.entrant]; !exclusion_.has(standing.entrant.id)) {
      auto& [groups, last_group] = attendance_[placing.entrant];
      groups += standing.matches++ == 0 || group != last_group ? 1 : 0;
      last_group = group;
      standing.ferret_visits += ferret_visits;
      (shared ? standing.draws : standing.wins) += placing.place == best ? 1 : 0;
    }
  }
}

void Ranker::fit() {
  // The first release let a database pass the limit.
  if (const auto played = std::ranges::count_if(all_, is_ranked);
      played > std::int64_t{most_entrants}) {
    refuse(
        "{}: {} bots and versions have played, more than the {} that can be rated together; "
        "leave some out with --exclude",
        source_, played, most_entrants);
  }
  // Byes alone rank nobody.
  for (Standing& bot : ranking_.matches == 0 ? all_ : std::span<Standing>()) {
    bot.place.reset();
  }
  totals_ = &by_scenario_.sum();
  check_connections(prior_);
  const Fit* earlier = options_.earlier_fit;
  fit_ = earlier != nullptr && !earlier->strengths.empty()
             ? fit_strengths(*totals_, {earlier->prior_deviation}, earlier->strengths)
             : fit_strengths(*totals_, prior_);
  scatter_.emplace(fit_.strengths, by_scenario_);
  if (options_.by_name) {
    list_stand_ins();
  }
  mark_provisional();
  centre_ = centre();
  double origin = options_.anchor ? -options_.anchor->second / elo_per_strength : 0;
  for (std::size_t bot = 0; bot < all_.size(); ++bot) {
    origin += centre_[bot] * fit_.strengths[bot];
  }
  for (std::size_t bot = 0; bot < all_.size(); ++bot) {
    ranking_.played.push_back(all_[bot].matches);
    ranking_.elos.push_back(all_[bot].elo = (fit_.strengths[bot] - origin) * elo_per_strength);
  }
  ranking_.fit = fit_;
  list();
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
  scatter_.value().add(match.group, placings_of(match), match.scenario);
}

Intervals Ranker::intervals() {
  scatter_.value().close_group();
  return {*totals_, fit_, *scatter_, centre_, options_.scope};
}

Ranking Ranker::finish_with(const Intervals& intervals) {
  for (Standing& bot : ranking_.standings) {
    bot.error = intervals.error(index(bot.entrant.id));
  }
  if (options_.scope == Intervals::Scope::ratings_and_gaps) {
    add_ranges_and_leads(ranking_.standings, fit_, intervals);
  }
  ranking_.dispersion = intervals.dispersion();
  if (options_.claim) {
    ranking_.doubt = doubt_about_order(*options_.claim, ranking_, *totals_);
  }
  return std::move(ranking_);
}

// The first bot that has played and is not among those reached.
const Standing* Ranker::left_out(const std::vector<bool>& reached) const {
  const auto found = std::ranges::find_if(all_, [&](const Standing& standing) {
    return has_played(standing) && !reached[index(standing.entrant.id)];
  });
  return found == all_.end() ? nullptr : &*found;
}

void Ranker::check_connections(Prior prior) {
  const Standing* first = left_out(std::vector<bool>(all_.size()));
  if (first == nullptr) {
    ranking_.notes.emplace_back("no matches have been played, so nobody is ranked");
    return;
  }
  if (groups_ == 1) {
    ranking_.notes.emplace_back("all matches are in one group, so the intervals say little");
  }
  const auto id = index(first->entrant.id);
  if (const Standing* apart = left_out(totals_->reached_from(id))) {
    ranking_.notes.push_back(fmt::format(
        "no chain of matches links {} and {}: the ratings of pools that never met cannot be "
        "compared",
        first->label, apart->label));
  }
  for (const int by_score : {1, -1}) {
    if (const Standing* apart =
            prior.deviation == 0 ? left_out(totals_->reached_from(id, by_score)) : nullptr) {
      refuse(
          "{}: without a prior there are no finite ratings: {} never won or drew against {}, "
          "directly or through other bots. Leave out --prior 0",
          source_, (by_score > 0 ? first : apart)->label, (by_score > 0 ? apart : first)->label);
    }
  }
}

void Ranker::list_stand_ins() {
  std::map<std::string_view, Standing*> latest;
  for (Standing& bot : all_) {
    Standing*& known = latest[bot.entrant.name];
    if (is_ranked(bot) &&
        (known == nullptr || known->entrant.listed_order <= bot.entrant.listed_order)) {
      known = &bot;
    }
  }
  for (Standing& bot : all_) {
    if (Standing* stand_in = latest[bot.entrant.name]; stand_in != nullptr && !is_ranked(bot)) {
      stand_in->entrant.listed =
          std::exchange(bot.entrant.listed, false) || stand_in->entrant.listed;
      anchor_ = anchor_ == bot.entrant.id ? stand_in->entrant.id : anchor_;
    }
  }
}

// By the config's bots, even with --all, so that the flag moves no rating.
void Ranker::mark_provisional() {
  const auto groups_of = [&](const Standing& bot) {
    return attendance_[index(bot.entrant.id)].groups;
  };
  std::vector<std::int64_t> groups;
  for (const Standing& bot : all_) {
    if (bot.entrant.listed && is_ranked(bot)) {
      groups.push_back(groups_of(bot));
    }
  }
  const double enough = groups_to_be_established(std::move(groups));
  for (Standing& bot : all_) {
    bot.provisional =
        !ranking_.contest && !exclusion_.has(bot.entrant.id) && double(groups_of(bot)) < enough;
  }
}

Centre Ranker::centre() const {
  Centre weights(all_.size());
  if (anchor_) {
    if (!has_played(all_[index(*anchor_)])) {
      refuse("the anchor {} has no matches in the fit", options_.anchor.value().first);
    }
    weights[index(*anchor_)] = 1;
    return weights;
  }
  const auto is_current = [](const Standing& bot) {
    return bot.entrant.listed && has_played(bot) && !bot.provisional;
  };
  const auto counts = std::ranges::any_of(all_, is_current) ? +is_current : has_played;
  const auto counted_bots = static_cast<double>(std::ranges::count_if(all_, counts));
  for (const Standing& bot : all_) {
    weights[index(bot.entrant.id)] = counts(bot) ? 1 / counted_bots : 0;
  }
  return weights;
}

void Ranker::list() {
  std::vector<Standing>& listed = ranking_.standings;
  std::ranges::copy_if(all_, std::back_inserter(listed), [&](const Standing& bot) {
    return (!exclusion_.has(bot.entrant.id) || !bot.entrant.disqualified.empty()) &&
           (bot.entrant.listed || (options_.all && is_ranked(bot)));
  });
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
}

}  // namespace snakeladder
