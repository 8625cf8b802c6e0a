#pragma once

#include "runner/analysis/ranking.hpp"

namespace snakeladder {

// Makes a ranking in steps, so that several rankers can share two readings of the matches. Call
// count() for each match, then fit(), then weigh() for each match, and then finish().
class Ranker {
 public:
  // This reads everything in `results` except the matches.
  Ranker(const Results& results, RankOptions options);

  const Counting& counting() const { return counting_; }
  // Says whether the match is in a wanted scenario, and has no bot that is left out.
  bool counts(const Results::Match& match) const;
  void count(const Results::Match& match);
  // This takes the place of count() for the matches that another ranker has counted, which are
  // those of one scenario. They count here as matches of `scenario`.
  void take_over(const Ranker& other, std::size_t scenario);
  void fit();
  // After fit(), this moves the zero to the mean of other bots. See Centre.
  void centre_on(std::span<const std::size_t> candidates);
  // After fit(), the ranking lacks only its errors, ranges and leads.
  const Ranking& ranking() const { return ranking_; }
  // After fit(), this gives each scenario's weight. It is empty if only one has been played.
  std::vector<double> scenario_weights() const;

  // This says how far a bot's results contradict a supposed rating, if the ratings of all others
  // are right.
  struct Defiance {
    double surprise = 0;  // its score, less what that rating would give
    double information = 0;
  };
  std::vector<Defiance> defiance_of(std::span<const double> supposed_elos) const;

  void weigh(const Results::Match& match);
  // This takes the place of weigh() for a match that was taken over.
  void weigh_in(std::size_t scenario, const Results::Match& match);
  Ranking finish() { return finish_with(intervals()); }
  // These are the two steps of finish(). The second needs no weigh(), and also accepts intervals
  // that were worked out from fewer matches.
  Intervals intervals();
  Ranking finish_with(const Intervals& intervals);

 private:
  std::span<const Placing> placings_of(const Results::Match& match);
  const Standing* first_unreached(const std::vector<bool>& reached) const;
  std::string name_with_version(const Standing& bot) const;
  void check_connections();
  void list_last_played();
  void mark_provisional();
  std::vector<std::size_t> established_bots() const;
  std::vector<std::size_t> candidates_for_centre() const;
  void list_standings();
  void find_old_versions();
  void find_links_to_old_versions();
  void name_all_entrants();
  void take_places_from(const ContestStandings& contest);

  std::string source_;
  RankOptions options_;
  Prior prior_;
  std::optional<EntrantId> anchor_;
  std::vector<Standing> all_;  // by entrant, whether it is listed or not
  Counting counting_;
  ScenarioTotals by_scenario_;
  const PairTotals* totals_ = nullptr;  // from fit() on
  std::optional<GroupScatter> scatter_;
  std::vector<Placing> placings_;
  struct Attendance {
    std::int64_t groups = 0;
    std::int64_t last_group = 0;
    // This is when its last match ended. Equal times are ordered by the count of matches read.
    std::pair<std::int64_t, std::int64_t> last_played{};
    std::int64_t forfeits_in_a_row = 0;
    // These go by the count of matches read. They let a match count once for all copies of a bot.
    std::int64_t last_match = 0;
    std::int64_t last_match_at_top = 0;
  };
  std::vector<Attendance> attendance_;  // by entrant
  std::int64_t excluded_matches_ = 0;
  std::int64_t groups_ = 0;
  std::int64_t last_group_ = 0;
  Ranking ranking_;
};

}  // namespace snakeladder
