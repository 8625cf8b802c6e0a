#include "engine/ferret.hpp"

namespace snakeladder {

Ferret::Ferret(const Geometry& geometry, Seat seats, const FerretState& state, int tick)
    : deeds_(geometry.cell_limit()), pose_(state.pose), focus_(state.focus) {
  deeds_[0] = unowned_origin;
  for (const FerretClaim& granted : state.granted) {
    deeds_[granted.cell] = deed_of(granted.seat, granted.algorithm);
  }
  make_room(state.pending.size(), seats);
  for (int filed_in = tick - claim_delay + 1; filed_in <= tick; ++filed_in) {
    for (const FerretClaim& pending : state.pending) {
      if (pending.due == filed_in + claim_delay) {
        claim(pending.cell, pending.seat, pending.algorithm);
      }
    }
    filed_by_tick_[static_cast<unsigned>(filed_in) % history] = filed_;
  }
}

FerretState Ferret::state(int tick) const {
  const auto claim_of = [](Cell cell, Deed deed, int due) {
    return FerretClaim{cell, seat_of(deed), algorithm_of(deed), due};
  };
  FerretState state{pose_, focus_};
  for (Cell cell = 0; cell < deeds_.size(); ++cell) {
    if (deeds_[cell] >= first_owned) {
      state.granted.push_back(claim_of(cell, deeds_[cell], 0));
    }
  }
  std::uint32_t at = granted_;
  for (int filed_in = tick - claim_delay + 1; filed_in <= tick; ++filed_in) {
    for (; at != filed_by_tick_[static_cast<unsigned>(filed_in) % history]; ++at) {
      state.pending.push_back(
          claim_of(claims_[at] >> 8U, static_cast<Deed>(claims_[at]), filed_in + claim_delay));
    }
  }
  // The claims of one tick are on different cells, or else equal, so their order says nothing.
  std::ranges::sort(state.pending, {},
                    [](const FerretClaim& claim) { return std::pair(claim.due, claim.cell); });
  return state;
}

}  // namespace snakeladder
