#pragma once

#include <set>
#include <unordered_map>

#include "runner/rating/paired_scores.hpp"
#include "runner/schedule/forfeit_count.hpp"
#include "runner/schedule/objective.hpp"
#include "runner/schedule/opponent_pool.hpp"

namespace snakeladder {

// The scheduler keeps a score for each match in memory.
constexpr std::int64_t most_swept_matches = 20'000'000;

// Plays each candidate at every table of a pool's first rounds. It knows a stored group by its seed
// and its bots, so what an earlier sweep with other candidates or another objective has played
// counts too.
class SweepScheduler final : public Scheduler {
 public:
  SweepScheduler(const OpponentPool& pool, Entrants candidates, std::int64_t rounds,
                 Objective objective = Objective::score);

  std::variant<Group, Wait, Done> next() override;
  bool needs_figures() const override { return is_margin(objective_); }
  void on_result(const GroupResult& result) override;
  bool wants_finished(Group& group) override;
  Status status() const override;
  std::vector<CurvePoint> curves() const override;

  std::int64_t matches_left() const;

  struct Figures {
    std::int64_t matches = 0;
    double score = NAN;   // against an opponent, with the scenarios counting equally
    double margin = NAN;  // likewise, if the objective is a margin
    // This is its lead over the first candidate, at the tables that both have played.
    std::optional<Gain> gain{};
    ForfeitsBySide forfeits{};  // the candidate is the first side, and there is no second
  };
  // This holds indices into the pool's scenarios. If it is empty, all of them count.
  using Scenarios = std::set<std::size_t>;
  Figures figures(std::size_t candidate, const Scenarios& scenarios) const;

 private:
  enum class State : std::uint8_t { to_play, in_play, played };
  struct Candidate {
    std::vector<State> states;             // by table
    std::vector<float> scores;             // in the order of opponents_
    std::vector<ForfeitsBySide> forfeits;  // by scenario
    std::vector<Margin> margins;           // by table, if the objective is a margin
    double score_sum = 0;
    double margin_sum = 0;
    std::int64_t tables = 0;
  };

  std::optional<OpponentPool::Turn> turn_of(const Group& group) const;
  std::span<const std::uint32_t> opponents_at(std::size_t table) const;
  // Compares the margins of a candidate with the first's, or with 0 if there is no `baseline`.
  Gain compare_margins(const Candidate& own, const Candidate* baseline,
                       const Scenarios& scenarios) const;

  const OpponentPool& pool_;
  Entrants entrants_;
  Objective objective_;
  std::vector<Candidate> candidates_;
  std::unordered_multimap<Seed, std::int64_t> tables_;  // their numbers, by seed
  // These are the opponents of all tables, one table after another. A table's begin at its entry in
  // `starts_`, and end at the next entry.
  std::vector<std::uint32_t> opponents_;
  std::vector<std::size_t> starts_{0};
  // next() has passed so many turns, where each table has a turn for each candidate.
  std::size_t walked_ = 0;
};

// What a sweep's curves say of it. A file of format 2 keeps no more than this.
struct ChartedSweep {
  Objective objective = Objective::score;
  std::vector<std::pair<std::string, Gain>> gains{};  // by the candidates' names
};
ChartedSweep sweep_in(std::span<const CurvePoint> curves);

}  // namespace snakeladder
