#include "runner/analysis/verdict.hpp"

#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

std::string whole_elo(double elo) { return std::to_string(std::llround(elo)); }

// A bound is rounded towards 0, so that it claims no more than is known.
double least_gap_of(const Standing::Lead& lead) {
  return std::floor(std::abs(lead.elo) - lead.error);
}

std::string describe_lead(const std::string& one, const std::string& other,
                          const Standing::Lead& lead) {
  const std::string& ahead = lead.elo < 0 ? other : one;
  const std::string& behind = lead.elo < 0 ? one : other;
  if (lead.bound != Bound::none) {
    return least_gap_of(lead) >= 0
               ? fmt::format("{0} is at least {1} Elo ahead of {2}, so {0} is the stronger.", ahead,
                             whole_elo(least_gap_of(lead)), behind)
               : fmt::format(
                     "{} is ahead of {}, but the matches are too few to tell which is the "
                     "stronger.",
                     ahead, behind);
  }
  return fmt::format(
      "{} is {} Elo {} {}: the 95% interval of its lead is {} to {}, so {}.", one,
      whole_elo(std::abs(lead.elo)), lead.elo <= -0.5 ? "behind" : "ahead of", other,
      whole_elo(lead.elo - lead.error), whole_elo(lead.elo + lead.error),
      std::abs(lead.elo) > lead.error ? ahead + " is the stronger" : "it is too close to call");
}

std::string describe_contest(const ContestStandings& contest, const Standing& first,
                             const Standing& second) {
  const bool shares_place = first.rank == second.rank;
  const std::string points = contest.sittings && first.place
                                 ? fmt::format(", with {:.2f} points", first.place->points)
                                 : "";
  if (!contest.is_finished()) {
    const std::string rounds = fmt::format("Nobody has won yet, after {} of {}",
                                           contest.rounds_ended, counted(contest.rounds, "round"));
    return points.empty() ? rounds
                          : fmt::format("{}. {} {}{}", rounds, first.label,
                                        shares_place ? "shares the lead" : "leads", points);
  }
  // The winner of the final has no rank if it has since been disqualified or excluded.
  if (!contest.bracket.empty() && contest.bracket.back().winner == first.entrant.id) {
    return first.label + " has won the final";
  }
  return fmt::format("{} {}{}", first.label, shares_place ? "shares first place" : "is first",
                     points);
}

}  // namespace

std::string verdict_of(const Ranking& ranking) {
  const auto has_rank = [](const Standing& bot) { return bot.rank > 0; };
  const auto end = ranking.standings.end();
  const auto first = std::ranges::find_if(ranking.standings, has_rank);
  if (ranking.is_of_experiment || first == end) {
    return "";
  }
  const auto second = std::find_if(first + 1, end, has_rank);
  const std::optional<Standing::Lead>& lead = first->lead;
  if (second == end || !lead) {
    return "";
  }
  const std::string by_ratings = describe_lead(first->label, second->label, *lead);
  return ranking.contest
             ? fmt::format("{}. By the ratings, {}",
                           describe_contest(*ranking.contest, *first, *second), by_ratings)
             : by_ratings;
}

std::string verdict_on_edit(const Standing& bot) {
  if (!bot.lead_over_old) {
    return "";
  }
  if (!bot.is_linked_to_old) {
    return "not known: no chain of matches links the new version and the old one";
  }
  const Standing::Lead& lead = *bot.lead_over_old;
  const char* side = lead.elo <= -0.5 ? "behind" : "ahead of";
  const char* effect = lead.elo < 0 ? "the edit hurt" : "the edit helped";
  if (lead.bound != Bound::none) {
    return least_gap_of(lead) >= 0
               ? fmt::format("{}: the new version is at least {} Elo {} the old one", effect,
                             whole_elo(least_gap_of(lead)), side)
               : fmt::format(
                     "too close to call: the new version is {} the old one, but the "
                     "matches are too few to tell",
                     side);
  }
  return fmt::format("{}: the new version is {} +- {} Elo {} the old one",
                     std::abs(lead.elo) > lead.error ? effect : "too close to call",
                     whole_elo(std::abs(lead.elo)), whole_elo(lead.error), side);
}

}  // namespace snakeladder
