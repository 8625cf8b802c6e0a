#include "storage/packed_matches.hpp"

#include <algorithm>

#include "storage/match_fields.hpp"

namespace snakeladder {

PackedMatches::PackedMatches(std::span<MatchRecord> matches) : size_(matches.size()) {
  Packer packer(bytes_);
  for (MatchRecord& match : matches) {
    std::ptrdiff_t call = std::ranges::find(calls_, match.played_in) - calls_.begin();
    if (call == std::ssize(calls_)) {
      calls_.push_back(match.played_in);
    }
    packer(call, match);
  }
  bytes_.shrink_to_fit();
}

void PackedMatches::for_each(const std::function<void(MatchRecord&)>& visit) const {
  Unpacker unpacker(bytes_, std::numeric_limits<std::size_t>::max());
  while (!unpacker.is_at_end()) {
    std::ptrdiff_t call = 0;
    MatchRecord match;
    unpacker(call, match);
    match.played_in = calls_[call];
    visit(match);
  }
}

}  // namespace snakeladder
