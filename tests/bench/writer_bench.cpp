// What every worker shares, each alone: the figures behind "Many cores" in docs/performance.md.
#include <fmt/core.h>

#include <numeric>

#include "runner/rating/matchmaker.hpp"
#include "runner/tournament/fixture.hpp"
#include "runner/tournament/plan.hpp"
#include "storage/writer.hpp"

namespace {

using namespace snakeladder;

template <typename Work>
void measure(std::string_view what, std::int64_t matches, Work work) {
  const Clock::time_point start = Clock::now();
  work();
  const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  fmt::print("{}: {:.0f} matches/s\n", what, double(matches) / seconds);
}

void measure_writer(int players) {
  constexpr std::int64_t matches = 400'000;
  const TemporaryFolder folder(fs::temp_directory_path(), "snakeladder-bench-");
  const Database database = Database::open_to_write(folder.path() / "bench.db");
  // As large as a match of `random` bots on the default board.
  MatchRecord match{
      .ticks = 750, .seats = std::vector<SeatRecord>(players), .replay = std::string(500, 'x')};
  for (int step = 0; step < match.ticks; ++step) {
    match.ferret_trail.push_back(step);
  }
  measure(fmt::format("the writer, {} players", players), matches, [&] {
    Writer writer(database, 32, 32);
    while (match.id < matches) {
      std::vector<MatchRecord> batch;
      for (; batch.size() < 32; ++match.id) {
        batch.push_back(match);
      }
      writer.submit(std::move(batch));
    }
    writer.finish();
  });
}

void measure_scheduling() {
  constexpr std::int64_t groups = 100'000;
  const std::vector<Contestant> bots(1000, {"bot"});
  std::vector<std::size_t> everyone(bots.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  const Draw draw(Format::round_robin, {everyone.begin(), everyone.end()}, 2, 1);
  measure("the schedule of run, 1,000 bots", 2 * groups, [&] {
    for (std::int64_t group = 0; group < groups; ++group) {
      const Entrants table = draw.table(0, group);
      const Fixture first = first_of_group(group, 0, {&bots[table[0]], &bots[table[1]]}, 1, "run");
      rotated(rotated(first, first.id), first.id + 1);
    }
  });
  Matchmaker matchmaker(2, 1);
  matchmaker.set_active(everyone);
  measure("the pairing of ladder, 1,000 bots", 2 * groups, [&] {
    for (std::int64_t group = 0; group < groups; ++group) {
      matchmaker.next_table();
    }
  });
}

}  // namespace

int main() {
  measure_writer(2);
  measure_writer(4);
  measure_scheduling();
}
