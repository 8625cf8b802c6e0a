#include "runner/rating/table_scores.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace snakeladder {

double LineupScore::lead() const { return share_of_rivals * (against_rivals.value() - 0.5); }

Estimate LineupScore::score() const {
  const Estimate share = against_rivals.as_share();
  const auto with_copies = [&](double part) { return 0.5 + share_of_rivals * (part - 0.5); };
  return {with_copies(share.value), with_copies(share.low), with_copies(share.high)};
}

// A few groups can agree by chance, so their own scatter is no measure of luck. The scatter is
// taken around one half, and is at least that of independent duels. The lead is cut by as much as a
// typical group adds to it.
double LineupScore::chance_of_lead() const {
  const auto groups = static_cast<double>(against_rivals.groups());
  if (groups < 2) {
    return 1;
  }
  const double seen = against_rivals.value() - 0.5;
  const double of_one_group = against_rivals.variance() * (groups - 1) + seen * seen;
  const double variance = std::max(of_one_group / groups, 0.25 / against_rivals.base());
  const double distance = std::max(0.0, std::abs(seen) - std::sqrt(of_one_group) / groups);
  return std::erfc(distance / std::sqrt(variance) / std::numbers::sqrt2);
}

PlayedLineup* TableScores::find_or_add(const Setting& setting) {
  Lineups& lineups = settings_[setting];
  if (const auto found = lineups.find(lineup_); found != lineups.end()) {
    return &found->second;
  }
  if (scores_ >= (is_invasion(lineup_) ? 2 : 1) * most_scores) {
    return nullptr;
  }
  scores_ += lineup_.size();
  PlayedLineup& played = lineups[lineup_];
  const std::size_t players = setting.second;
  for (const auto& [bot, copies] : lineup_) {
    played.members.push_back({{}, double(players - copies) / double(players - 1)});
  }
  return &played;
}

void TableScores::add(std::int64_t group, std::size_t scenario, std::span<const Placing> placings) {
  if (group != group_) {
    close_group();
  }
  group_ = group;
  by_bot_.assign(placings.begin(), placings.end());
  std::ranges::sort(by_bot_, {}, &Placing::entrant);
  lineup_.clear();
  for (const Placing& seat : by_bot_) {
    if (lineup_.empty() || lineup_.back().first != seat.entrant) {
      lineup_.emplace_back(seat.entrant, 0);
    }
    ++lineup_.back().second;
  }
  PlayedLineup* played = find_or_add({scenario, placings.size()});
  if (played == nullptr) {
    ++matches_left_out_;
    return;
  }
  GroupPart& part = in_group_[played];
  part.sums.resize(lineup_.size());
  ++part.matches;
  std::span<const Placing> rest = by_bot_;
  for (std::size_t member = 0; member < lineup_.size(); ++member) {
    const std::size_t copies = lineup_[member].second;
    double lead = 0;
    for (const Placing& seat : rest.first(copies)) {
      for (const Placing& other : placings) {
        lead += score_against(seat.place, other.place) - 0.5;
      }
    }
    const std::size_t pairs_with_rivals = copies * (placings.size() - copies);
    part.sums[member] += 0.5 + lead / double(std::max<std::size_t>(pairs_with_rivals, 1));
    rest = rest.subspan(copies);
  }
}

void TableScores::close_group() {
  for (const auto& [played, part] : in_group_) {
    played->matches += part.matches;
    for (std::size_t member = 0; member < part.sums.size(); ++member) {
      played->members[member].against_rivals.add_group(part.sums[member], double(part.matches));
    }
  }
  most_lineups_in_group_ = std::max(most_lineups_in_group_, in_group_.size());
  in_group_.clear();
}

}  // namespace snakeladder
