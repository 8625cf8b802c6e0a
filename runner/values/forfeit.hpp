#pragma once

#include "engine/types.hpp"

namespace snakeladder {

// Why a bot forfeited. The numbers are stored in databases: append only.
enum class ForfeitReason : std::uint8_t {
  unrecorded,          // Format 1 kept only a sentence.
  exited,              // The figure is its exit status.
  closed_output,       // It closed its output and ran on.
  signalled,           // The figure is the signal.
  moved_late,          // The limit is in microseconds.
  still_computing,     // The limit is in microseconds.
  asleep,              // The limit is in microseconds.
  held_memory,         // The figure and the limit are in bytes.
  refused_memory,      // The limit is in bytes.
  too_many_processes,  // The figure and the limit count processes and threads.
  refused_process,     // The figure and the limit count processes and threads.
  flooded_output,      // The limit is in bytes.
};

constexpr std::size_t forfeit_reason_count = std::size_t(ForfeitReason::flooded_output) + 1;

struct Forfeit {
  ForfeitReason reason = ForfeitReason::unrecorded;
  std::int64_t figure = 0;
  std::int64_t limit = 0;
  // What the clock had charged for that move.
  std::int64_t worked_us = 0;
  std::int64_t slept_us = 0;

  constexpr Death death() const {
    switch (reason) {
      case ForfeitReason::unrecorded:
      case ForfeitReason::exited:
      case ForfeitReason::closed_output: return Death::exit;
      case ForfeitReason::signalled: return Death::crash;
      case ForfeitReason::moved_late:
      case ForfeitReason::still_computing:
      case ForfeitReason::asleep: return Death::timeout;
      case ForfeitReason::held_memory:
      case ForfeitReason::refused_memory:
      case ForfeitReason::too_many_processes:
      case ForfeitReason::refused_process: return Death::memory;
      case ForfeitReason::flooded_output: break;
    }
    return Death::output;
  }
};

}  // namespace snakeladder
