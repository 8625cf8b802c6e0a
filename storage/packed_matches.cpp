#include "storage/packed_matches.hpp"

#include <algorithm>
#include <bit>

namespace snakeladder {
namespace {

// A number takes a byte for each seven of its bits. All its bytes but the last have this bit set.
constexpr std::uint64_t more_follows = 0x80;

struct Packer {
  template <typename Number>
  void field(Number number) {
    auto rest = static_cast<std::uint64_t>(number);
    for (; rest >= more_follows; rest >>= 7U) {
      bytes += static_cast<char>(rest | more_follows);
    }
    bytes += static_cast<char>(rest);
  }
  void field(double number) { field(std::bit_cast<std::uint64_t>(number)); }
  void field(const std::string& text) {
    field(text.size());
    bytes += text;
  }
  void size_of(const auto& list) { field(list.size()); }

  std::string& bytes;
};

struct Unpacker {
  std::uint64_t next_number() {
    std::uint64_t number = 0;
    std::uint64_t byte = more_follows;
    for (unsigned shift = 0; byte >= more_follows; shift += 7) {
      byte = static_cast<unsigned char>(bytes.front());
      bytes.remove_prefix(1);
      number |= (byte % more_follows) << shift;
    }
    return number;
  }

  template <typename Number>
  void field(Number& number) {
    number = static_cast<Number>(next_number());
  }
  void field(double& number) { number = std::bit_cast<double>(next_number()); }
  void field(std::string& text) {
    const std::size_t size = next_number();
    text = bytes.substr(0, size);
    bytes.remove_prefix(size);
  }
  void size_of(auto& list) { list.resize(next_number()); }

  std::string_view bytes;
};

// Packing and unpacking share this one list of the fields, so they cannot disagree.
void pass_fields(auto& match, auto& coder) {
  const auto fields = [&](auto&... values) { (coder.field(values), ...); };
  fields(match.id, match.group, match.scenario, match.round, match.seed, match.ticks,
         match.ended_ms, match.call, match.replay);
  coder.size_of(match.seats);
  for (auto& seat : match.seats) {
    fields(seat.length, seat.peak_length, seat.apples, seat.kills, seat.ferret_visits, seat.sprints,
           seat.crossings, seat.died_at, seat.death, seat.entrant, seat.place, seat.cpu_us);
  }
  coder.size_of(match.forfeits);
  for (auto& [seat, forfeit, detail, errors] : match.forfeits) {
    auto& [reason, figure, limit, worked_us, slept_us] = forfeit;
    fields(seat, reason, figure, limit, worked_us, slept_us, detail, errors);
  }
  coder.size_of(match.metrics);
  for (auto& metric : match.metrics) {
    fields(metric.seat, metric.name, metric.count, metric.mean, metric.min, metric.max,
           metric.last);
  }
  for (auto* texts : {&match.logs, &match.trial_params}) {
    coder.size_of(*texts);
    for (auto& [seat, text] : *texts) {
      fields(seat, text);
    }
  }
}

}  // namespace

PackedMatches::PackedMatches(std::span<const MatchRecord> matches) : size_(matches.size()) {
  Packer packer{bytes_};
  for (const MatchRecord& match : matches) {
    const std::size_t call = std::ranges::find(calls_, match.played_in) - calls_.begin();
    if (call == calls_.size()) {
      calls_.push_back(match.played_in);
    }
    packer.field(call);
    pass_fields(match, packer);
  }
  bytes_.shrink_to_fit();
}

void PackedMatches::for_each(const std::function<void(MatchRecord&)>& visit) const {
  for (Unpacker unpacker{bytes_}; !unpacker.bytes.empty();) {
    MatchRecord match;
    match.played_in = calls_[unpacker.next_number()];
    pass_fields(match, unpacker);
    visit(match);
  }
}

}  // namespace snakeladder
