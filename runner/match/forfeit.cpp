#include "runner/match/forfeit.hpp"

#include <fmt/format.h>

#include <cstring>

namespace snakeladder {

std::string describe(const Forfeit& forfeit) {
  const std::int64_t mebibytes = forfeit.limit >> 20U;
  switch (forfeit.reason) {
    case ForfeitReason::unrecorded: break;
    case ForfeitReason::exited: return fmt::format("exited with status {}", forfeit.figure);
    case ForfeitReason::closed_output: return "closed its output";
    case ForfeitReason::signalled: {
      const char* name = sigabbrev_np(static_cast<int>(forfeit.figure));
      return name != nullptr ? fmt::format("ended by SIG{}", name)
                             : fmt::format("ended by signal {}", forfeit.figure);
    }
    case ForfeitReason::moved_late: return "moved too late";
    case ForfeitReason::still_computing: return "still computing when its time was up";
    case ForfeitReason::asleep: return "asleep or blocked when its time was up";
    case ForfeitReason::held_memory:
      return fmt::format("held over {} MiB in memory and scratch files", mebibytes);
    // Only earlier releases stored this reason.
    case ForfeitReason::refused_memory:
      return "ended with its scratch space full, or saying that it was refused memory";
    case ForfeitReason::too_many_processes:
      return fmt::format("had over {} processes and threads", forfeit.limit);
    case ForfeitReason::refused_process:
      return fmt::format("failed with all of its {} processes and threads in use", forfeit.limit);
    case ForfeitReason::flooded_output:
      return fmt::format("wrote over {} MiB without a move", mebibytes);
  }
  return "forfeited";
}

}  // namespace snakeladder
