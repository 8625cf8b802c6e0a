#pragma once

#include <optional>

#include "runner/rating/best_bots.hpp"
#include "runner/rating/ladder_ratings.hpp"

namespace snakeladder {

// Chooses a ladder's tables. matchmaker.cpp says how.
class Matchmaker {
 public:
  Matchmaker(std::size_t fewest_players, std::uint64_t seed)
      : fewest_players_(fewest_players), players_(fewest_players), random_(seed) {}

  // Makes room for the entrants whose numbers are below this.
  void grow(std::size_t entrants);
  // Sets the entrants that may be seated. There must be enough for a table.
  void set_active(std::vector<std::size_t> entrants);
  std::span<const std::size_t> active() const { return active_; }
  // A claim says nothing of such a bot. Call this before set_active().
  void set_is_reference(std::size_t bot, bool is_reference) {
    bots_[bot].is_reference = is_reference;
  }

  // Takes a group that was played before this matchmaker was made.
  void recall(GroupPlacings group, std::size_t scenario = 0);
  // Forgets all results, so that those which still count can be recalled.
  void forget_results();
  // Takes the results of a table that next_table() gave.
  void observe(GroupPlacings group, std::size_t scenario = 0);

  // Sets the size of the tables that follow.
  void set_players(std::size_t players) { players_ = players; }
  // With a `guest`, which need not be active, the table holds that bot and its nearest rivals.
  std::vector<std::size_t> next_table(std::optional<std::size_t> guest = {});

  const LadderRatings& ratings() const { return ratings_; }
  // Gives the matches that there would be if each active bot had played as many as this one.
  double matches_if_all_were_like(std::size_t bot) const {
    return double(ratings_[bot].matches) * double(active_.size()) / double(fewest_players_);
  }
  // next_table() calls it when it is due. More draws make doubt() surer.
  void refit(std::size_t draws = 400);

  // While this claim is in doubt, all tables serve to settle it.
  void aim_for(const BestBots& claim) { claim_ = claim; }
  // This is the doubt about the claim at the last fit.
  const Doubt& doubt() const { return doubt_; }
  bool claim_is_settled() const;
  // Estimates how many more matches the best bots and the references need to count as tested.
  std::int64_t matches_to_test_leaders() const;
  // Sets the factor by which the plain covariance is too small, which Intervals finds.
  void set_dispersion(double dispersion) { dispersion_ = dispersion; }
  // An urgency, from 0 to 1, says how much a bot needs to play. Without one, that follows from the
  // number of its near rivals.
  void set_urgency(std::size_t bot, std::optional<double> urgency) { bots_[bot].urgency = urgency; }

 private:
  enum class Aim : std::uint8_t { order, scale, evenness };

  struct Bot {
    std::int64_t seated = 0;  // matches played or in play
    // The matches in play are expected to bring this much information.
    double promised = 0;
    // This weighs its variance when a table aims at the order.
    double importance = 1;
    // This runs from 0, if its nearest rival is hopelessly far, to 1.
    double closeness = 1;
    // Its share of the tables allows it no table with a lower number than this.
    double free_from = 0;
    std::optional<double> urgency{};
    bool is_reference = false;
    // These are samples of how its rating follows the others' luck. Two bots differ in these if
    // little ties them together.
    std::array<float, lane_count> drift{};
  };

  void weigh_bots();
  void sample_drift(const Information& information);

  double variance(std::size_t bot) const {
    return 1 / (ratings_[bot].information + bots_[bot].promised);
  }
  double worth(std::size_t one, std::size_t other, Aim aim) const;
  double allowance(std::size_t bot) const;
  bool is_catching_up(std::size_t bot) const;

  bool claim_is_open() const { return claim_ && !claim_is_settled(); }
  std::size_t least_seated_of(std::span<const std::size_t> bots) const;

  Aim next_aim();
  std::vector<std::size_t> first_seats(Aim aim);
  std::vector<std::size_t> contenders() const;
  void list_bots_to_test();
  void fill(std::vector<std::size_t>& table, std::size_t seats, Aim aim);
  void count_seats(std::span<const std::size_t> table, std::int64_t matches);
  void book(std::span<const std::size_t> table);

  std::size_t fewest_players_;
  std::size_t players_;  // at the next table
  Random random_;
  LadderRatings ratings_;
  std::vector<Bot> bots_;
  PairTable<std::int64_t> meetings_;  // matches played or in play
  std::vector<std::size_t> active_;   // best first, as of the last fit
  // These are the references, and the best bots of the claim as of the last fit.
  std::vector<std::size_t> to_test_;
  bool fitted_ = false;  // since the active bots last changed
  // This share of the tables goes to the pairs that have met least.
  double even_share_ = 0;
  double even_tables_owed_ = 0;
  std::int64_t median_seated_ = 0;
  std::int64_t tables_ = 0;
  bool scale_is_next_ = false;
  std::optional<BestBots> claim_;
  double dispersion_ = 1;
  Doubt doubt_;
};

}  // namespace snakeladder
