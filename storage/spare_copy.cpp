#include "storage/spare_copy.hpp"

#include "engine/replay.hpp"
#include "storage/editor.hpp"
#include "storage/inserter.hpp"

namespace snakeladder {
namespace {

// Records of this size are about what the write-ahead log holds. More would cost memory in every
// run.
constexpr std::size_t spare_bytes = std::size_t{4} << 20U;

std::vector<int> ferret_trail_of(const MatchRecord& match, const Rules& rules) {
  std::vector<int> trail;
  Playback playback(rules, match.seats.size(), index(match.seed), match.replay);
  const Game& game = playback.game();
  while (playback.advance()) {
    if (game.ferret().stepped()) {
      trail.push_back(game.geometry().number(game.ferret().pose().cell));
    }
  }
  return trail;
}

}  // namespace

std::size_t bytes_of(const MatchRecord& match) {
  std::size_t bytes = sizeof match + match.seats.size() * sizeof(SeatRecord) +
                      match.metrics.size() * sizeof(MetricRecord) + match.replay.capacity() +
                      match.ferret_trail.capacity() * sizeof(int);
  for (const SeatText& log : match.logs) {
    bytes += log.text.size();
  }
  for (const SeatText& params : match.trial_params) {
    bytes += params.text.size();
  }
  for (const ForfeitRecord& forfeit : match.forfeits) {
    bytes += sizeof forfeit + forfeit.detail.size() + forfeit.errors.size();
  }
  return bytes;
}

void SpareCopy::add_stored(std::vector<MatchRecord>& matches) {
  if (matches.empty()) {
    return;
  }
  std::size_t bytes = 0;
  for (MatchRecord& match : matches) {
    // The trail is most of a match's size, and its replay gives it again.
    match.ferret_trail = std::vector<int>();
    bytes += bytes_of(match);
  }
  stored_.push_back({PackedMatches(matches), bytes});
  stored_bytes_ += bytes;
  while (stored_bytes_ - stored_.front().unpacked_bytes >= spare_bytes) {
    stored_bytes_ -= stored_.front().unpacked_bytes;
    stored_.pop_front();
  }
}

void SpareCopy::add_unstored(std::vector<MatchRecord>& matches) {
  std::ranges::move(matches, std::back_inserter(unstored_));
}

void SpareCopy::forget_stored() {
  stored_.clear();
  stored_bytes_ = 0;
}

std::size_t SpareCopy::count_matches() const {
  std::size_t count = unstored_.size();
  for (const Commit& commit : stored_) {
    count += commit.matches.size();
  }
  return count;
}

void SpareCopy::write_to(Database& empty) const {
  empty.connection().transaction([&] {
    Editor(empty).save_catalog(catalog_);
    const std::vector<Scenario> scenarios = empty.scenarios();
    Inserter inserter(empty);
    for (const Commit& commit : stored_) {
      commit.matches.for_each([&](MatchRecord& match) {
        match.ferret_trail = ferret_trail_of(match, scenarios[index(match.scenario)].rules);
        inserter.add(match);
      });
    }
    for (const MatchRecord& match : unstored_) {
      inserter.add(match);
    }
    inserter.write_sums();
  });
}

}  // namespace snakeladder
