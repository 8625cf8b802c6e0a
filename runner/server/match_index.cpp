#include "runner/server/match_index.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace snakeladder {
namespace {

constexpr std::int64_t ids_in_chunk = 4096;

}  // namespace

void MatchIndex::update(const Database& database, std::int64_t total) {
  if (total == size_) {
    return;
  }
  if (database.entrants().size() > std::numeric_limits<std::uint16_t>::max()) {
    database.refuse_damaged("the table entrants");
  }
  stride_ = database.stride();
  const std::int64_t last = chunks_.empty() ? 0 : chunks_.rbegin()->first;
  for (const std::int64_t chunk : std::exchange(grown_, {})) {
    read_chunk_if_changed(database, chunk);
  }
  read_chunks_from(database, last);
  if (size_ != total) {
    read_chunks_from(database, 0);
  }
}

void MatchIndex::read_chunks_from(const Database& database, std::int64_t chunk) {
  while (true) {
    // Ids have wide gaps, so this skips the chunks without a match.
    const std::vector<MatchId> next = database.match_ids({MatchId{chunk * ids_in_chunk}}, 1);
    if (next.empty()) {
      return;
    }
    chunk = number(next.front()) / ids_in_chunk;
    read_chunk_if_changed(database, chunk);
    ++chunk;
  }
}

void MatchIndex::read_chunk_if_changed(const Database& database, std::int64_t chunk) {
  const MatchRange range{MatchId{chunk * ids_in_chunk}, MatchId{(chunk + 1) * ids_in_chunk}};
  const auto known = chunks_.find(chunk);
  const std::int64_t held = known != chunks_.end() ? std::ssize(known->second->matches) : 0;
  if (held == ids_in_chunk || database.count_matches(range) == held) {
    return;
  }
  auto fresh = std::make_shared<Chunk>();
  const auto take = [&](const MatchRecord& match) {
    fresh->matches.push_back(
        {match.id, match.ended_ms, std::uint32_t(fresh->seats.size()), match.ticks,
         std::uint32_t(match.round), std::uint16_t(index(match.scenario)),
         std::uint8_t(number(match.id) - number(first_match_of(match.group, stride_))),
         std::uint8_t(match.seats.size())});
    for (const SeatRecord& seat : match.seats) {
      fresh->seats.push_back({std::uint32_t(seat.ferret_visits), std::uint16_t(index(seat.entrant)),
                              std::uint8_t(seat.place), seat.death});
    }
    fresh->first_ended_ms = std::min(fresh->first_ended_ms, match.ended_ms);
    fresh->last_ended_ms = std::max(fresh->last_ended_ms, match.ended_ms);
  };
  database.for_each_match(Database::Detail::places, take, range);
  size_ += std::ssize(fresh->matches) - held;
  chunks_[chunk] = std::move(fresh);
  grown_.push_back(chunk);
}

MatchId MatchIndex::first_changed() const {
  return MatchId{grown_.empty() ? 0 : std::ranges::min(grown_) * ids_in_chunk};
}

void MatchIndex::for_each_match(const MatchRanges& counted, MatchRange part,
                                const Results::Visitor& visit, std::int64_t until_ms) const {
  std::vector<Results::Seat> seats(max_seats);
  for (auto at = chunks_.lower_bound(number(part.first) / ids_in_chunk);
       at != chunks_.end() && at->first * ids_in_chunk < number(part.end); ++at) {
    const Chunk& chunk = *at->second;
    for (const Match& match : chunk.matches) {
      if (match.id < part.first || match.id >= part.end || match.ended_ms > until_ms ||
          !contains(counted, match.id)) {
        continue;
      }
      std::ranges::transform(chunk.entry(match).seats, seats.begin(), [](const Seat& seat) {
        return Results::Seat{
            {seat.entrant, double(seat.place)}, seat.ferret_visits, is_forfeit(seat.death)};
      });
      // Groups are only told apart, so the id of their first match will do.
      visit({number(match.id) - match.past_first, match.scenario,
             std::span(seats).first(match.players), match.ended_ms});
    }
  }
}

const MatchIndex::Match* MatchIndex::find(MatchId id) const {
  const auto chunk = chunks_.find(number(id) / ids_in_chunk);
  if (chunk == chunks_.end()) {
    return nullptr;
  }
  const auto match = std::ranges::find(chunk->second->matches, id, &Match::id);
  return match != chunk->second->matches.end() ? &*match : nullptr;
}

std::vector<MatchIndex::Entry> MatchIndex::list(
    Order order, std::size_t most, const std::function<bool(const Entry&)>& is_wanted) const {
  const bool is_newest_first = order == Order::newest_first;
  const auto precedes = [&](const auto& one, const auto& other) {
    return is_newest_first ? one > other : one < other;
  };
  const auto first_time = is_newest_first ? &Chunk::last_ended_ms : &Chunk::first_ended_ms;
  std::vector<const Chunk*> chunks;
  for (const auto& [place, chunk] : chunks_) {
    chunks.push_back(chunk.get());
  }
  std::ranges::sort(chunks, precedes, first_time);
  std::vector<Entry> found;
  for (const Chunk* chunk : chunks) {
    if (found.size() == most &&
        (most == 0 || precedes(found.back().match->ended_ms, chunk->*first_time))) {
      break;
    }
    for (const Match& match : chunk->matches) {
      if (const Entry entry = chunk->entry(match); is_wanted(entry)) {
        found.push_back(entry);
      }
    }
    const auto end = found.begin() + std::ptrdiff_t(std::min(most, found.size()));
    std::ranges::partial_sort(found, end, precedes,
                              [](const Entry& entry) { return entry.match->recency(); });
    found.erase(end, found.end());
  }
  return found;
}

}  // namespace snakeladder
