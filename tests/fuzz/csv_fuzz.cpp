// A file of results is either refused by its name, or gives matches that can be ranked.
#include <cmath>
#include <cstdlib>
#include <set>

#include "runner/csv/results.hpp"
#include "tests/fuzz/memory_file.hpp"

// This ends a visit early, since one row of totals can stand for millions of matches.
struct SeenEnough {};

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace snakeladder;
  const MemoryFile file(data, size);
  int matches_left = 2000;
  try {
    const Results results = results_in_csv(file.path);
    results.for_each_match([&](const Results::Match& match) {
      --matches_left;
      if (matches_left == 0) {
        throw SeenEnough();
      }
      const auto seats = match.seats;
      std::set<std::size_t> seated;
      for (const Results::Seat& seat : seats) {
        const auto [entrant, place] = seat.placing;
        if (entrant >= results.registry.entrants.size() || !seated.insert(entrant).second ||
            std::isnan(place)) {
          std::abort();
        }
      }
    });
  } catch (const SeenEnough&) {
    return 0;
  } catch (const std::invalid_argument& refusal) {
    if (!std::string_view(refusal.what()).starts_with(file.path)) {
      std::abort();
    }
  }
  return 0;
}
