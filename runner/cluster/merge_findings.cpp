#include "runner/cluster/merge_findings.hpp"

#include "runner/base/console.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// Gives a text such as "1. ann, 2. ben (timeout) after 12 ticks".
std::string describe_result(const MatchRecord& match, std::span<const Entrant> entrants) {
  std::vector<SeatRecord> seats = match.seats;
  std::ranges::stable_sort(seats, {}, &SeatRecord::place);
  std::vector<std::string> places;
  for (const SeatRecord& seat : seats) {
    const std::string death =
        seat.death == Death::none ? "" : fmt::format(" ({})", name(seat.death));
    places.push_back(
        fmt::format("{}. {}{}", seat.place, entrants[index(seat.entrant)].name, death));
  }
  return fmt::format("{} after {}", joined(places), counted(match.ticks, "tick"));
}

bool have_same_places(const MatchRecord& one, const MatchRecord& other) {
  return std::ranges::equal(one.seats, other.seats, {}, &SeatRecord::place, &SeatRecord::place);
}

}  // namespace

UnlikeForfeits::UnlikeForfeits(fs::path source, const ForfeitOutlier& outlier,
                               std::span<const Entrant> entrants)
    : file(std::move(source)),
      has_more(outlier.has_more()),
      evidence(outlier.describe([&](EntrantId id) { return entrants[index(id)].name; })) {}

std::string UnlikeForfeits::describe() const {
  return fmt::format("{} has {} forfeits than chance explains: {}", file.string(),
                     has_more ? "more" : "fewer", evidence);
}

bool Disagreements::differ(const MatchRecord& one, const MatchRecord& other) {
  const bool can_compare_moves = !is_pruned(one) && !is_pruned(other);
  return (can_compare_moves && one.replay != other.replay) || !have_same_places(one, other);
}

void Disagreements::add(Copy kept, Copy dropped, std::span<const Entrant> entrants) {
  matches_ += last_ != kept.match.id ? 1 : 0;
  last_ = kept.match.id;
  dropped_from_.insert(dropped.file);
  // The best example is one in which the places differ, and not only the moves.
  const bool has_other_places = !have_same_places(kept.match, dropped.match);
  if (!example_ || (has_other_places && !example_->has_other_places)) {
    example_ = Example{kept.match.id, has_other_places,
                       kept.file,     describe_result(kept.match, entrants),
                       dropped.file,  describe_result(dropped.match, entrants)};
  }
}

void Disagreements::note_move(const fs::path& from, const fs::path& to) {
  if (example_ && example_->dropped_file == from) {
    example_->dropped_file = to;
  }
}

void Disagreements::warn(const fs::path& output) const {
  if (!example_) {
    return;
  }
  const std::string other = shell_quoted(example_->dropped_file.string());
  say("warning: the duplicates disagree on {}. For example, match {}:\n"
      "  kept, from {}: {}\n"
      "  dropped, from {}: {}\n"
      "An output keeps what it holds. So to get the other results, merge into a new file in turn:\n"
      "  snakeladder merge NEW.db {} && snakeladder merge NEW.db {}",
      counted(matches_, "match", "matches"), number(example_->id), example_->kept_file.string(),
      example_->kept_result, example_->dropped_file.string(), example_->dropped_result, other,
      shell_quoted(output.string()));
}

}  // namespace snakeladder
