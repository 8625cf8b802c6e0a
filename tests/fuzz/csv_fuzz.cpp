// A file of results is either refused by its name, or gives matches that can be ranked.
#include <cstdlib>
#include <set>

#include "runner/analysis/csv_results.hpp"
#include "tests/fuzz/memory_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace snakeladder;
  const MemoryFile file(data, size);
  try {
    const Results results = results_in_csv(file.path);
    results.for_each_match([&](const Results::Match& match) {
      const auto seats = match.seats;
      std::set<std::size_t> seated;
      for (const Results::Seat& seat : seats) {
        const auto [entrant, place] = seat.placing;
        if (entrant >= results.entrants.size() || !seated.insert(entrant).second || !(place >= 0)) {
          std::abort();
        }
      }
    });
  } catch (const std::invalid_argument& refusal) {
    if (!std::string_view(refusal.what()).starts_with(file.path)) {
      std::abort();
    }
  }
  return 0;
}
