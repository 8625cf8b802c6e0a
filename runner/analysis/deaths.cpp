#include "runner/analysis/deaths.hpp"

#include "runner/base/parallel.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t end_of(Death death, DeathKind kind) {
  return static_cast<std::size_t>(death) * death_kind_names.size() + static_cast<std::size_t>(kind);
}

}  // namespace

void KnownKinds::add(std::span<const Entry> entries) {
  if (entries.empty()) {
    return;
  }
  // New matches mostly have the highest ids, so few of the old entries need to move.
  const auto later = std::ranges::lower_bound(entries_, entries.front().match, {}, &Entry::match) -
                     entries_.begin();
  const auto added = entries_.insert(entries_.end(), entries.begin(), entries.end());
  std::inplace_merge(entries_.begin() + later, added, entries_.end(),
                     [](const Entry& one, const Entry& other) { return one.match < other.match; });
}

std::span<const KnownKinds::Entry> KnownKinds::of(MatchId match) const {
  const auto first = std::ranges::lower_bound(entries_, match, {}, &Entry::match);
  return {first, std::find_if(first, entries_.end(),
                              [&](const Entry& entry) { return entry.match != match; })};
}

bool Deaths::is_counted(EntrantId entrant) const {
  return only_.value_or(entrant) == entrant && ranked_.find(entrant);
}

bool Deaths::needs_replay(const MatchRecord& match) const {
  return finds_kinds_ && !is_pruned(match) &&
         std::ranges::any_of(match.seats, [&](const SeatRecord& seat) {
           return died_on_the_board(seat) && is_counted(seat.entrant);
         });
}

void Deaths::add(GroupRecords group, const Database& database) {
  constexpr std::size_t most_waiting_bytes = 4 << 20;
  if (std::ranges::none_of(group.front().seats,
                           [&](const SeatRecord& seat) { return is_counted(seat.entrant); })) {
    return;
  }
  for (const MatchRecord& match : group) {
    waiting_.push_back(match);
    waiting_bytes_ += sizeof match + match.seats.size() * sizeof(SeatRecord) + match.replay.size();
  }
  group_sizes_.push_back(group.size());
  if (waiting_bytes_ >= most_waiting_bytes) {
    count_waiting(database);
  }
}

void Deaths::count_waiting(const Database& database) {
  shares_.resize(ranked_.size());
  const std::vector<Kinds> kinds = kinds_of_waiting(database);
  std::size_t first = 0;
  for (const std::size_t size : group_sizes_) {
    count(std::span(waiting_).subspan(first, size), std::span(kinds).subspan(first, size));
    first += size;
  }
  waiting_.clear();
  group_sizes_.clear();
  waiting_bytes_ = 0;
}

std::vector<Deaths::Kinds> Deaths::kinds_of_waiting(const Database& database) {
  std::vector<Kinds> kinds(waiting_.size());
  std::vector<std::size_t> unknown;
  for (std::size_t at = 0; at < waiting_.size(); ++at) {
    if (!needs_replay(waiting_[at])) {
      continue;
    }
    const auto known =
        known_ != nullptr ? known_->of(waiting_[at].id) : std::span<KnownKinds::Entry>();
    for (const KnownKinds::Entry& entry : known) {
      kinds[at][entry.seat] = entry.kind;
    }
    if (known.empty()) {
      unknown.push_back(at);
    }
  }
  for_each_in_parallel(unknown.size(), [&](std::size_t nth) {
    const std::size_t at = unknown[nth];
    for_each_fatal_tick(database, settings_, waiting_[at],
                        [&](const FatalTick& death) { kinds[at][death.seat] = death.kind(); });
  });
  if (known_ != nullptr) {
    std::vector<KnownKinds::Entry> found;
    for (const std::size_t at : unknown) {
      for (Seat seat = 0; seat < waiting_[at].seats.size(); ++seat) {
        if (kinds[at][seat] != DeathKind::none) {
          found.push_back({waiting_[at].id, static_cast<std::uint8_t>(seat), kinds[at][seat]});
        }
      }
    }
    known_->add(found);
  }
  return kinds;
}

void Deaths::count(GroupRecords group, std::span<const Kinds> kinds) {
  for (const EntrantId member : bots_in(group)) {
    if (!is_counted(member)) {
      continue;
    }
    std::array<int, end_count> matches{};
    const int seats =
        for_each_seat_of(member, group, [&](const MatchRecord& match, const SeatRecord& seat) {
          ++matches[end_of(seat.death, kinds[&match - group.data()][&seat - match.seats.data()])];
        });
    auto& shares = shares_[*ranked_.find(member)];
    for (std::size_t end = 0; end < end_count; ++end) {
      shares[end].add_group(matches[end], double(seats));
    }
  }
}

Table Deaths::table_of(Rows wanted) const {
  Table result{{{"bot"}, {"cause"}, {"matches"}}};
  add_estimate_columns(result.columns, "share", 3);
  if (wanted == Rows::all) {
    result.columns.push_back({"kind"});
  }
  for (std::size_t bot = 0; bot < shares_.size(); ++bot) {
    for (std::size_t end = 0; end < end_count; ++end) {
      const GroupedRatio& share = shares_[bot][end];
      const auto death = static_cast<Death>(end / death_kind_names.size());
      if (share.amount() == 0 || (wanted == Rows::forfeits && !is_forfeit(death))) {
        continue;
      }
      Row& row = result.rows.emplace_back(
          Row{ranked_[bot].label, cause_of(death), std::int64_t(share.amount())});
      add_estimate(row, share.as_share());
      if (wanted == Rows::all) {
        row.push_back(text_or_missing(death_kind_names[end % death_kind_names.size()]));
      }
    }
  }
  return result;
}

}  // namespace snakeladder
