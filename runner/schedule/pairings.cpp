#include "runner/schedule/pairings.hpp"

#include <algorithm>
#include <bit>

#include "engine/random.hpp"

namespace snakeladder {

Pairings::Pairings(Kind kind, Entrants roster, int players, std::uint64_t seed)
    : kind_(kind), roster_(std::move(roster)), players_(players), seed_(seed) {
  const auto size = static_cast<int>(roster_.size());
  place_in_roster_.assign(size == 0 ? 0 : index(std::ranges::max(roster_)) + 1, -1);
  for (int position = 0; position < size; ++position) {
    place_in_roster_[index(roster_[position])] = position;
  }
  if (kind == Kind::dealt || size < players) {
    tables_ = size / players;
    return;
  }
  constexpr std::int64_t saturation = (std::int64_t{1} << 62U) - 1;
  choices_.assign(players + 1, std::vector<std::int64_t>(size + 1));
  std::ranges::fill(choices_[0], 1);
  for (int k = 1; k <= players; ++k) {
    for (int n = 1; n <= size; ++n) {
      choices_[k][n] = std::min(saturation, choices_[k][n - 1] + choices_[k - 1][n - 1]);
    }
  }
  tables_ =
      kind == Kind::sets_with_first ? choices_[players - 1][size - 1] : choices_[players][size];
}

std::uint64_t Pairings::round_key(std::int64_t round) const {
  return scramble(scramble(seed_) + static_cast<std::uint64_t>(round));
}

// A Feistel network permutes a power of four; positions past the end go through it again. So a
// round that is cut short favours nobody.
std::int64_t Pairings::shuffled(std::int64_t round, std::int64_t position, Way way) const {
  const auto half = (static_cast<unsigned>(std::bit_width(std::uint64_t(tables_))) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  const std::uint64_t key = round_key(round);
  auto value = static_cast<std::uint64_t>(position);
  const auto mixed = [&](std::uint64_t part, std::uint64_t pass) {
    return scramble(key + (part << 3U | pass)) & mask;
  };
  constexpr std::uint64_t passes = 6;
  do {
    for (std::uint64_t pass = 0; pass < passes; ++pass) {
      const std::uint64_t high = value >> half;
      const std::uint64_t low = value & mask;
      value = way == Way::forwards ? low << half | (high ^ mixed(low, pass))
                                   : (low ^ mixed(high, passes - 1 - pass)) << half | high;
    }
  } while (value >= static_cast<std::uint64_t>(tables_));
  return static_cast<std::int64_t>(value);
}

void Pairings::deal(std::int64_t round) const {
  if (dealt_round_ == round) {
    return;
  }
  dealt_round_ = round;
  const auto size = static_cast<int>(roster_.size());
  const int leftovers = size % players_;
  const auto first_to_sit_out = static_cast<int>(round % size * leftovers % size);
  dealt_.clear();
  for (int offset = leftovers; offset < size; ++offset) {
    dealt_.push_back((first_to_sit_out + offset) % size);
  }
  Random(round_key(round)).shuffle<int>(dealt_);
  table_of_.assign(size, -1);
  for (int at = 0; at < std::ssize(dealt_); ++at) {
    table_of_[dealt_[at]] = at / players_;
  }
}

Entrants Pairings::table(std::int64_t round, std::int64_t position) const {
  std::vector<std::ptrdiff_t> table(players_);
  if (kind_ == Kind::dealt) {
    deal(round);
    std::copy_n(dealt_.begin() + position * players_, players_, table.begin());
    std::ranges::sort(table);
  } else {
    // The combinatorial number system: each number is one set.
    const int fixed = kind_ == Kind::sets_with_first ? 1 : 0;
    std::int64_t number = shuffled(round, position, Way::forwards);
    for (int k = players_ - fixed; k > 0; --k) {
      const auto member = std::ranges::upper_bound(choices_[k], number) - 1;
      number -= *member;
      table[fixed + k - 1] = fixed + (member - choices_[k].begin());
    }
  }
  Entrants entrants(players_);
  std::ranges::transform(table, entrants.begin(), [&](std::ptrdiff_t at) { return roster_[at]; });
  return entrants;
}

std::int64_t Pairings::position_of(std::int64_t round, const Entrants& table) const {
  std::vector<int> places(players_);
  std::ranges::transform(table, places.begin(),
                         [&](EntrantId entrant) { return place_in_roster_[index(entrant)]; });
  if (kind_ == Kind::dealt) {
    deal(round);
    return table_of_[places.front()];
  }
  std::ranges::sort(places);
  const int fixed = kind_ == Kind::sets_with_first ? 1 : 0;
  std::int64_t number = 0;
  for (int k = players_ - fixed; k > 0; --k) {
    number += choices_[k][places[fixed + k - 1] - fixed];
  }
  return shuffled(round, number, Way::backwards);
}

bool Pairings::has_table(std::int64_t round, const Entrants& table) const {
  if (!std::ranges::all_of(table, [&](EntrantId entrant) { return enrols(entrant); })) {
    return false;
  }
  if (kind_ != Kind::dealt) {
    return kind_ == Kind::every_set || std::ranges::count(table, roster_.front()) != 0;
  }
  deal(round);
  const auto table_of = [&](EntrantId entrant) {
    return table_of_[place_in_roster_[index(entrant)]];
  };
  return table_of(table.front()) >= 0 &&
         std::ranges::count(table, table_of(table.front()), table_of) == players_;
}

bool Pairings::covers(const Pairings& other) const {
  if (kind_ == Kind::dealt) {
    return other.kind_ == kind_ && other.roster_ == roster_;
  }
  return std::ranges::all_of(other.roster_, [&](EntrantId one) { return enrols(one); }) &&
         (kind_ == Kind::every_set ||
          (other.kind_ == kind_ && other.roster_.front() == roster_.front()));
}

}  // namespace snakeladder
