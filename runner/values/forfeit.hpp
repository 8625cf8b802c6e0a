#pragma once

#include "engine/types.hpp"

namespace snakeladder {

// Why a bot forfeited. The numbers are stored in databases: append only.
enum class ForfeitReason : std::uint8_t {
  unrecorded,          // format 1 kept only a sentence
  exited,              // figure: its exit status
  closed_output,       // and ran on
  signalled,           // figure: the signal
  moved_late,          // limit: microseconds
  still_computing,     // likewise
  asleep,              // likewise
  held_memory,         // figure and limit: bytes
  refused_memory,      // limit: bytes
  too_many_processes,  // figure and limit: processes and threads
  refused_process,     // limit: likewise
  flooded_output,      // limit: bytes
};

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
