#include "runner/schedule/pairings.hpp"

#include <algorithm>

#include "engine/random.hpp"

namespace snakeladder {

Pairings::Pairings(Kind kind, Entrants roster, int players, std::uint64_t seed,
                   std::int64_t max_tables)
    : kind_(kind), roster_(std::move(roster)), players_(players), seed_(seed) {
  const auto size = static_cast<int>(roster_.size());
  place_in_roster_.assign(size == 0 ? 0 : index(std::ranges::max(roster_)) + 1, -1);
  for (int position = 0; position < size; ++position) {
    place_in_roster_[index(roster_[position])] = position;
  }
  const int choosable = kind == Kind::with_copies ? size + players - 1 : size;
  if (kind == Kind::dealt || choosable < players) {
    possible_tables_ = size / players;
    tables_ = possible_tables_;
    return;
  }
  choices_.assign(players + 1, std::vector<std::int64_t>(choosable + 1));
  std::ranges::fill(choices_[0], 1);
  for (int k = 1; k <= players; ++k) {
    for (int n = 1; n <= choosable; ++n) {
      choices_[k][n] = std::min(uncountable, choices_[k][n - 1] + choices_[k - 1][n - 1]);
    }
  }
  possible_tables_ = kind == Kind::sets_with_first ? choices_[players - 1][size - 1]
                                                   : choices_[players][choosable];
  tables_ = kind == Kind::with_copies ? std::min(possible_tables_, max_tables) : possible_tables_;
}

// In a duel either bot is the invader, so one table serves for both.
std::int64_t Pairings::invasion_tables() const {
  const std::int64_t pairs = std::ssize(roster_) * (std::ssize(roster_) - 1) / 2;
  return pairs * std::min(players_ - 1, 2);
}

std::uint64_t Pairings::round_key(std::int64_t round) const {
  return scramble(scramble(seed_) + static_cast<std::uint64_t>(round));
}

Pairings::Places Pairings::places_of(const Entrants& table) const {
  Places places(players_);
  std::ranges::transform(table, places.begin(),
                         [&](EntrantId entrant) { return place_in_roster_[index(entrant)]; });
  std::ranges::sort(places);
  return places;
}

// This is the combinatorial number system, in which each number is one set. A table with copies
// becomes a set when each seat's number is added to its place.
std::int64_t Pairings::number_of(const Places& places) const {
  const int fixed = kind_ == Kind::sets_with_first ? 1 : 0;
  std::int64_t number = 0;
  for (int k = players_ - fixed; k > 0; --k) {
    const int seat = fixed + k - 1;
    number += choices_[k][places[seat] - fixed + (kind_ == Kind::with_copies ? seat : 0)];
  }
  return number;
}

Pairings::Places Pairings::places_numbered(std::int64_t number) const {
  const int fixed = kind_ == Kind::sets_with_first ? 1 : 0;
  Places places(players_);
  for (int k = players_ - fixed; k > 0; --k) {
    const int seat = fixed + k - 1;
    const auto member = std::ranges::upper_bound(choices_[k], number) - 1;
    number -= *member;
    places[seat] = fixed + static_cast<int>(member - choices_[k].begin()) -
                   (kind_ == Kind::with_copies ? seat : 0);
  }
  return places;
}

std::vector<std::int64_t> Pairings::numbers_of_invasion_tables() const {
  std::vector<std::int64_t> numbers;
  Places places(players_);
  for (int later = 1; players_ > 1 && later < std::ssize(roster_); ++later) {
    for (int earlier = 0; earlier < later; ++earlier) {
      std::ranges::fill(places, later);
      places.front() = earlier;
      numbers.push_back(number_of(places));
      if (players_ > 2) {
        std::ranges::fill(places, earlier);
        places.back() = later;
        numbers.push_back(number_of(places));
      }
    }
  }
  return numbers;
}

const TableSample& Pairings::sample() const {
  if (!sample_) {
    sample_.emplace(
        possible_tables_, tables_,
        keeps_invasion_tables() ? numbers_of_invasion_tables() : std::vector<std::int64_t>(),
        round_key(-1));
  }
  return *sample_;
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

// Each round has its own order, so a round that is cut short favours nobody.
Entrants Pairings::table(std::int64_t round, std::int64_t position) const {
  Places places;
  if (kind_ == Kind::dealt) {
    deal(round);
    places.assign(dealt_.begin() + position * players_, dealt_.begin() + (position + 1) * players_);
    std::ranges::sort(places);
  } else {
    const std::int64_t in_round = Permutation(tables_, round_key(round)).number_at(position);
    places = places_numbered(is_sample() ? sample().table_at(round, in_round) : in_round);
  }
  Entrants entrants(players_);
  std::ranges::transform(places, entrants.begin(), [&](int place) { return roster_[place]; });
  return entrants;
}

std::int64_t Pairings::position_of(std::int64_t round, const Entrants& table) const {
  const Places places = places_of(table);
  if (kind_ == Kind::dealt) {
    deal(round);
    return table_of_[places.front()];
  }
  const std::int64_t number = number_of(places);
  return Permutation(tables_, round_key(round))
      .position_of(is_sample() ? sample().index_of(round, number).value() : number);
}

bool Pairings::has_table(std::int64_t round, const Entrants& table) const {
  if (!std::ranges::all_of(table, [&](EntrantId entrant) { return enrols(entrant); })) {
    return false;
  }
  const Places places = places_of(table);
  if (kind_ == Kind::with_copies) {
    return !is_sample() || sample().index_of(round, number_of(places)).has_value();
  }
  if (std::ranges::adjacent_find(places) != places.end()) {
    return false;
  }
  if (kind_ != Kind::dealt) {
    return kind_ == Kind::every_set || places.front() == 0;
  }
  deal(round);
  const auto table_of = [&](int place) { return table_of_[place]; };
  return table_of(places.front()) >= 0 &&
         std::ranges::count(places, table_of(places.front()), table_of) == players_;
}

bool Pairings::covers(const Pairings& other) const {
  if (kind_ == Kind::dealt || is_sample()) {
    return other.kind_ == kind_ && other.roster_ == roster_ && other.tables_ == tables_;
  }
  if (!std::ranges::all_of(other.roster_, [&](EntrantId one) { return enrols(one); })) {
    return false;
  }
  if (kind_ == Kind::sets_with_first) {
    return other.kind_ == kind_ && other.roster_.front() == roster_.front();
  }
  return kind_ == Kind::with_copies || other.kind_ != Kind::with_copies;
}

}  // namespace snakeladder
