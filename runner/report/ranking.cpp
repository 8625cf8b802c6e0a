#include "runner/report/ranking.hpp"

#include "runner/text/console.hpp"
#include "runner/text/strings.hpp"
#include "runner/tournament/plan.hpp"
#include "runner/tournament/terms.hpp"

namespace snakeladder {
namespace {

bool holds_ladder_matches(const Database& database, int players) {
  const std::vector<StageRecord> stages = database.stages();
  for (std::size_t at = 0; at < stages.size(); ++at) {
    const std::int64_t end =
        at + 1 < stages.size() ? stages[at + 1].first_group * players : id_limit;
    const auto first = database.match_ids_from(stages[at].first_group * players, 1);
    if (stages[at].kind == ladder_kind && !first.empty() && first.front() < end) {
      return true;
    }
  }
  return false;
}

class Ranker {
 public:
  Ranker(const Results& results, const RankOptions& options)
      : results_(results),
        options_(options),
        totals_(results.entrants.size()),
        excluded_(results.entrants.size()) {
    for (const Entrant& entrant : results.entrants) {
      all_.push_back({entrant, entrant.name});
    }
    for (const std::string& word : options.excluded) {
      for (const std::size_t entrant : entrants_named(results.entrants, word, results.source)) {
        excluded_[entrant] = true;
      }
    }
  }

  Ranking rank() {
    for_each_match([&](std::int64_t group, auto seats, auto placings) {
      totals_.add(placings);
      count(group, seats);
    });
    const Prior prior = options_.prior.value_or(results_.default_prior);
    check_connections(prior);
    const Fit fit = fit_strengths(totals_, prior);
    const Centre weights = centre();
    const std::vector<double> errors =
        interval_errors(totals_, fit, weights, [&](const MatchVisitor& visit) {
          for_each_match(
              [&](std::int64_t group, auto /*seats*/, auto placings) { visit(group, placings); });
        });

    double origin = options_.anchor ? -options_.anchor->second / elo_per_strength : 0;
    for (std::size_t bot = 0; bot < all_.size(); ++bot) {
      origin += weights[bot] * fit.strengths[bot];
    }
    for (std::size_t bot = 0; bot < all_.size(); ++bot) {
      all_[bot].elo = (fit.strengths[bot] - origin) * elo_per_strength;
      all_[bot].error = errors[bot];
      ranking_.elos.push_back(all_[bot].elo);
    }
    ranking_.prior_deviation = fit.prior_deviation;
    list();
    return std::move(ranking_);
  }

 private:
  // Without the excluded bots, and without the matches that they leave to one bot alone.
  template <typename Visit>
  void for_each_match(Visit visit) const {
    std::vector<Results::Seat> kept;
    std::vector<Placing> placings;
    results_.for_each_match([&](std::int64_t group, std::span<const Results::Seat> seats) {
      kept.clear();
      placings.clear();
      for (const Results::Seat& seat : seats) {
        if (!excluded_[seat.placing.entrant]) {
          kept.push_back(seat);
          placings.push_back(seat.placing);
        }
      }
      if (kept.size() >= std::min<std::size_t>(2, seats.size())) {
        visit(group, std::span<const Results::Seat>(kept), std::span<const Placing>(placings));
      }
    });
  }

  void count(std::int64_t group, std::span<const Results::Seat> seats) {
    groups_ += ranking_.matches++ == 0 || group != last_group_ ? 1 : 0;
    last_group_ = group;
    const auto place = [](const Results::Seat& seat) { return seat.placing.place; };
    const double best = place(*std::ranges::min_element(seats, {}, place));
    const bool shared = std::ranges::count(seats, best, place) > 1;
    for (const Results::Seat& seat : seats) {
      Standing& standing = all_[seat.placing.entrant];
      ++standing.matches;
      standing.ferret_visits += seat.ferret_visits;
      (shared ? standing.draws : standing.wins) += place(seat) == best ? 1 : 0;
    }
  }

  bool is_listed(const Standing& standing) const {
    return !excluded_[standing.entrant.id] &&
           (standing.entrant.listed || (options_.all && standing.matches > 0));
  }

  // The first bot that has played and is not among those reached.
  const Standing* left_out(const std::vector<bool>& reached) const {
    const auto found = std::ranges::find_if(all_, [&](const Standing& standing) {
      return standing.matches > 0 && !reached[standing.entrant.id];
    });
    return found == all_.end() ? nullptr : &*found;
  }

  void check_connections(Prior prior) {
    const Standing* first = left_out(std::vector<bool>(all_.size()));
    if (first == nullptr) {
      ranking_.notes.emplace_back("no matches have been played, so nobody is ranked");
      return;
    }
    if (groups_ == 1) {
      ranking_.notes.emplace_back("all matches are in one group, so the intervals say little");
    }
    const auto id = static_cast<std::size_t>(first->entrant.id);
    if (const Standing* apart = left_out(totals_.reached_from(id))) {
      ranking_.notes.push_back(fmt::format(
          "no chain of matches links {} and {}: the ratings of pools that never met cannot be "
          "compared",
          first->label, apart->label));
    }
    for (const int by_score : {1, -1}) {
      const Standing* apart = left_out(totals_.reached_from(id, by_score));
      if (prior.deviation == 0 && apart != nullptr) {
        refuse(
            "{}: without a prior there are no finite ratings: {} never won or drew against {}, "
            "directly or through other bots. Leave out --prior 0",
            results_.source, (by_score > 0 ? first : apart)->label,
            (by_score > 0 ? apart : first)->label);
      }
    }
  }

  // The mean of the config's bots, even with --all, so that the flag moves no rating.
  Centre centre() const {
    Centre weights(all_.size());
    if (options_.anchor) {
      const std::size_t anchor =
          entrants_named(results_.entrants, options_.anchor->first, results_.source).front();
      if (all_[anchor].matches == 0) {
        refuse("the anchor {} has no matches in the fit", options_.anchor->first);
      }
      weights[anchor] = 1;
      return weights;
    }
    const auto is_current = [](const Standing& bot) {
      return bot.entrant.listed && bot.matches > 0;
    };
    const bool any_current = std::ranges::any_of(all_, is_current);
    const auto counts = [&](const Standing& bot) {
      return any_current ? is_current(bot) : bot.matches > 0;
    };
    const auto counted_bots = static_cast<double>(std::ranges::count_if(all_, counts));
    for (const Standing& bot : all_) {
      weights[bot.entrant.id] = counts(bot) ? 1 / counted_bots : 0;
    }
    return weights;
  }

  void list() {
    std::vector<Standing>& listed = ranking_.standings;
    std::ranges::copy_if(all_, std::back_inserter(listed),
                         [&](const Standing& standing) { return is_listed(standing); });
    // Ratings that differ only by rounding are equal, whatever order the bots came in.
    const auto order = [](const Standing& bot) {
      return std::tuple(bot.matches == 0, bot.matches == 0 ? 0 : -std::llround(bot.elo * 1e4),
                        bot.entrant.name, bot.entrant.version);
    };
    std::ranges::sort(listed, {}, order);
    std::map<std::string, int> uses;
    for (const Standing& standing : listed) {
      ++uses[standing.entrant.name];
    }
    for (std::int64_t at = 0; at < std::ssize(listed); ++at) {
      Standing& standing = listed[at];
      standing.rank = standing.matches > 0 ? at + 1 : 0;
      if (uses[standing.entrant.name] > 1) {
        standing.label += "@" + standing.entrant.version;
      }
    }
  }

  const Results& results_;
  const RankOptions& options_;
  PairTotals totals_;
  std::vector<bool> excluded_;
  std::vector<Standing> all_;
  std::int64_t groups_ = 0;
  std::int64_t last_group_ = 0;
  Ranking ranking_;
};

}  // namespace

Results results_in(const Database& database, const std::optional<RankBy>& rank_by) {
  const auto for_each_match = [&database, rank_by](const Results::Visitor& visit) {
    std::vector<Results::Seat> seats;
    MatchRecord placed_again;
    const auto detail = rank_by ? Database::Detail::results : Database::Detail::places;
    database.for_each_match(detail, [&](const MatchRecord& match) {
      if (rank_by) {
        set_places(placed_again = match, *rank_by);
      }
      seats.clear();
      for (const SeatRecord& seat : (rank_by ? placed_again : match).seats) {
        seats.push_back(
            {{static_cast<std::size_t>(seat.entrant), double(seat.place)}, seat.ferret_visits});
      }
      visit(match.group(), seats);
    });
  };
  return {database.path(),
          database.entrants(),
          for_each_match,
          {.estimated = holds_ladder_matches(database, Terms::of(database).players)}};
}

Ranking rank(const Results& results, const RankOptions& options) {
  return Ranker(results, options).rank();
}

Ranking rank(const Database& database, const RankOptions& options) {
  return rank(results_in(database, options.rank_by), options);
}

Table Ranking::table() const {
  Table result{{{"rank"},
                {"bot"},
                {"version"},
                {"elo"},
                {"error"},
                {"matches"},
                {"wins"},
                {"draws"},
                {"ferret_visits"}}};
  for (const Standing& bot : standings) {
    const auto if_ranked = [&](auto value) { return bot.rank > 0 ? Value(value) : Value(); };
    result.rows.push_back({if_ranked(bot.rank), bot.entrant.name,
                           bot.entrant.version.empty() ? Value() : bot.entrant.version,
                           if_ranked(bot.elo), if_ranked(bot.error), bot.matches, bot.wins,
                           bot.draws, bot.ferret_visits});
  }
  return result;
}

void print_ranking(const Ranking& ranking, OutputFormat format) {
  for (const std::string& note : ranking.notes) {
    say("note: {}", note);
  }
  Table table = ranking.table();
  for (Row& row : table.rows) {
    if (format == OutputFormat::table && row.front() == Value()) {
      row[1] = std::get<std::string>(row[1]) + " (unranked)";
    }
  }
  print_table(table, format);
}

std::vector<std::size_t> entrants_named(std::span<const Entrant> entrants, std::string_view word,
                                        std::string_view source) {
  std::vector<std::size_t> found;
  std::vector<std::string_view> names;
  const std::size_t at = word.rfind('@');
  for (const Entrant& entrant : entrants) {
    if (std::ranges::count(names, entrant.name) == 0) {
      names.emplace_back(entrant.name);
    }
    // Of the versions that are no longer listed, the one that was entered last.
    if (word == entrant.name + "@prev" && !entrant.listed && !entrant.version.empty()) {
      found = {static_cast<std::size_t>(entrant.id)};
    }
    if (entrant.name == word ||
        (at != std::string_view::npos && entrant.name == word.substr(0, at) &&
         entrant.version.starts_with(word.substr(at + 1)))) {
      found.insert(entrant.listed ? found.begin() : found.end(), entrant.id);
    }
  }
  if (found.empty()) {
    refuse("{} has no bot \"{}\"{}", source, word, suggestion(word, names));
  }
  return found;
}

}  // namespace snakeladder
