#include "runner/estimate/match_places.hpp"

#include "runner/rating/normal.hpp"

namespace snakeladder {
namespace {

// A table that has played so many groups repeats one of them half the time.
constexpr std::uint32_t weight_of_ratings = 10;
// A few results allow huge gaps, which would make any goal of --top look easy. So no rating is
// taken to be less sure than this, in Elo.
constexpr double largest_deviation = 200;

}  // namespace

void for_each_counted(const Preview& preview,
                      const std::function<void(const MatchRecord&)>& visit) {
  if (!preview.database) {
    return;
  }
  const auto is_disqualified = [&](const SeatRecord& seat) {
    return !preview.entrants[index(seat.entrant)].disqualified.empty();
  };
  preview.database->for_each_match(Database::Detail::places, [&](const MatchRecord& match) {
    if (std::ranges::count(preview.scenarios, match.scenario, &Scenario::id) != 0 &&
        std::ranges::none_of(match.seats, is_disqualified)) {
      visit(match);
    }
  });
}

Results results_with(const Preview& preview, const std::vector<MatchRecord>& further) {
  Results results{.registry = {.entrants = preview.entrants}, .default_prior = {.estimated = true}};
  for (Entrant& entrant : results.registry.entrants) {
    entrant.listed = false;
  }
  for (const Contestant& bot : preview.bots) {
    results.registry.entrants[index(bot.entrant)].listed = true;
  }
  results.for_each_match = [&preview, &further](const Results::Visitor& visit) {
    std::vector<Results::Seat> seats;
    const auto pass_on = [&](const MatchRecord& match) { visit(result_of(match, {}, seats)); };
    for_each_counted(preview, pass_on);
    std::ranges::for_each(further, pass_on);
  };
  return results;
}

MatchPlaces::MatchPlaces(const Pilot& pilot, const Preview& preview)
    : entrants_(preview.entrants.size()) {
  std::vector<MatchRecord> finished;
  std::set<EntrantId> have_finished;
  for (const PilotMatch& match : pilot.matches) {
    if (!match.seconds_per_tick) {
      finished.push_back(match.record);
      places_[key_of(match.record)];
    }
    for (const SeatRecord& seat : match.record.seats) {
      (is_forfeit(seat.death) ? always_forfeit_ : have_finished).insert(seat.entrant);
    }
  }
  std::erase_if(always_forfeit_, [&](EntrantId bot) { return have_finished.contains(bot); });

  GroupGatherer gatherer([this](GroupRecords group) { learn(group); });
  const auto gather = [&](const MatchRecord& match) { gatherer.add(match); };
  for_each_counted(preview, gather);
  gatherer.finish();
  std::ranges::for_each(finished, gather);
  gatherer.finish();

  Ranking ranking = rank(results_with(preview, finished), {.scope = Intervals::Scope::ratings});
  standings_ = std::move(ranking.standings);
  share_of_draws_ = std::max(0.0, 1 - ranking.dispersion);
  spread_ = std::min(ranking.fit.prior_deviation, largest_deviation);
}

std::int64_t MatchPlaces::fewest_results() const {
  return std::ranges::min(standings_, {}, &Standing::matches).matches;
}

Entrants MatchPlaces::near_cut(std::size_t count, std::size_t at_least) const {
  std::vector<Standing> bots = standings_;
  std::ranges::sort(bots, std::greater(), &Standing::elo);
  const std::size_t first_out = std::min(count, bots.size() - 1);
  const double cut = (bots[first_out - 1].elo + bots[first_out].elo) / 2;
  std::ranges::sort(bots, {}, [&](const Standing& bot) { return std::abs(bot.elo - cut); });
  Entrants near;
  for (const Standing& bot : bots) {
    if (near.size() < at_least || std::abs(bot.elo - cut) <= 2 * bot.error) {
      near.push_back(bot.entrant.id);
    }
  }
  return near;
}

// Only the pilot's tables are kept, since a database may have millions.
void MatchPlaces::learn(GroupRecords group) {
  const auto table = places_.find(key_of(group.front()));
  if (table == places_.end() || group.size() != group.front().seats.size()) {
    return;
  }
  for (const MatchRecord& match : group) {
    for (const EntrantId bot : table->first.second) {
      table->second.push_back(static_cast<std::uint8_t>(
          std::ranges::find(match.seats, bot, &SeatRecord::entrant)->place));
    }
  }
}

std::vector<double> MatchPlaces::draw_strengths(Random& random) const {
  std::vector<double> strengths(entrants_);
  for (const Standing& bot : standings_) {
    const double deviation = bot.matches > 0 ? std::min(bot.error / normal_95, spread_) : spread_;
    strengths[index(bot.entrant.id)] =
        (bot.elo + deviation * draw_normal(random)) / elo_per_strength;
  }
  return strengths;
}

void MatchPlaces::settle(MatchRecord& match, std::size_t rotation,
                         std::span<const double> strengths, std::uint64_t luck) const {
  const std::size_t players = match.seats.size();
  const auto table = places_.find(key_of(match));
  const std::size_t groups = table != places_.end() ? table->second.size() / players / players : 0;
  const std::size_t group =
      Random(luck).below(static_cast<std::uint32_t>(groups) + weight_of_ratings);
  Random random(scramble(luck) + rotation);
  const auto strength_of = [&](const SeatRecord& seat) { return strengths[index(seat.entrant)]; };
  const auto [weakest, strongest] = std::ranges::minmax(match.seats, {}, strength_of);
  // The further apart the bots are, the more rarely they draw.
  const double upset = expected_score(strength_of(weakest) - strength_of(strongest));
  const bool is_drawn = draw_uniform(random) < share_of_draws_ * 2 * upset;
  std::vector<double> forms;
  for (Seat seat = 0; seat < players; ++seat) {
    SeatRecord& record = match.seats[seat];
    if (always_forfeit_.contains(record.entrant)) {
      record.death = Death::exit;
      match.forfeits.push_back({seat});
    }
    if (group < groups) {
      const Entrants& order = table->first.second;
      const std::size_t position = std::ranges::find(order, record.entrant) - order.begin();
      forms.push_back(-table->second[(group * players + rotation) * players + position]);
    } else if (is_drawn) {
      forms.push_back(0);
    } else {
      // Noise of this kind makes each pair's chances those that their ratings give.
      forms.push_back(strengths[index(record.entrant)] - std::log(-std::log(draw_uniform(random))));
    }
  }
  for (Seat seat = 0; seat < players; ++seat) {
    match.seats[seat].place = 1 + static_cast<int>(std::ranges::count_if(
                                      forms, [&](double form) { return form > forms[seat]; }));
  }
}

}  // namespace snakeladder
