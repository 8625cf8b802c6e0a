#pragma once

#include "runner/rating/sprt.hpp"
#include "runner/schedule/scheduler.hpp"

namespace snakeladder {

struct SprtTally {
  Verdict verdict = Verdict::undecided;
  PairCounts counts{};
  std::vector<MatchId> losses;  // the first few matches that the new bot lost
};

// Plays two bots until the sequential test decides. It counts groups in the order of their ids,
// whatever order they end in: quick wins would otherwise come first, and the verdict would depend
// on the number of workers.
class SprtScheduler final : public Scheduler {
 public:
  SprtScheduler(const Hypotheses& hypotheses, std::array<EntrantId, 2> new_and_old,
                std::int64_t seed, std::vector<Entrant> entrants)
      : hypotheses_(hypotheses), bots_(new_and_old), seed_(seed), entrants_(std::move(entrants)) {}

  std::variant<Group, Wait, Done> next() override;
  void on_result(const GroupResult& result) override;
  bool is_decided() const override { return tally_.verdict != Verdict::undecided; }
  Status status() const override;

  const SprtTally& tally() const { return tally_; }

 private:
  struct Scored {
    MatchId id;
    int half_points;
  };

  Hypotheses hypotheses_;
  std::array<EntrantId, 2> bots_;
  std::int64_t seed_;
  std::vector<Entrant> entrants_;
  std::int64_t next_to_play_ = 0;
  std::int64_t next_to_count_ = 0;
  std::map<std::int64_t, std::vector<Scored>> uncounted_;
  SprtTally tally_;
};

std::string describe(const PairCounts& counts, const Hypotheses& hypotheses);

}  // namespace snakeladder
