// What every worker shares, each alone: the figures behind "Many cores" in docs/performance.md.
#include <fmt/format.h>

#include "runner/base/files.hpp"
#include "runner/schedule/match_queue.hpp"
#include "runner/schedule/plan_scheduler.hpp"
#include "storage/editor.hpp"
#include "storage/writer.hpp"
#include "tests/rating/ladder_simulation.hpp"

namespace {

using namespace snakeladder;
using Clock = std::chrono::steady_clock;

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
  Database database = Database::open_to_write(folder.path() / "bench.db");
  Editor(database).save_scenarios(std::array{Scenario{.players = players}});
  // As large as a match of `random` bots on the default board.
  MatchRecord match{
      .ticks = 750, .seats = std::vector<SeatRecord>(players), .replay = std::string(500, 'x')};
  for (int step = 0; step < match.ticks; ++step) {
    match.ferret_trail.push_back(step);
  }
  measure(fmt::format("the writer, {} players", players), matches, [&] {
    Writer writer(database, {}, {});
    while (number(match.id) < matches) {
      std::vector<MatchRecord> batch;
      for (; batch.size() < 32; match.id = match.id + 1) {
        batch.push_back(match);
      }
      writer.submit(std::move(batch));
    }
    writer.finish();
  });
}

void measure_scheduling() {
  constexpr std::int64_t groups = 100'000;
  std::vector<Entrant> bots;
  StageRecord stage{"round-robin", 0, 0, 1};
  while (bots.size() < 1000) {
    stage.roster.push_back(bots.emplace_back(Entrant{EntrantId{std::ssize(bots)}, "bot"}).id);
  }
  const Plan plan({}, stage, std::array{ScenarioId{0}}, {2, 1, {Scenario()}});
  PlanScheduler scheduler(plan, {}, bots);
  MatchQueue queue(
      scheduler, 2, [](MatchId) { return false; }, [] { return false; });
  measure("the schedule of run, 1,000 bots", 2 * groups, [&] {
    for (std::int64_t match = 0; match < 2 * groups; ++match) {
      queue.next();
    }
  });
  Season<Matchmaker> season({"", spread(1000, 300)}, 1);
  measure("the pairing and fitting of ladder, 1,000 bots", 2 * groups,
          [&] { season.play_until(2 * groups); });
}

}  // namespace

int main() {
  measure_writer(2);
  measure_writer(4);
  measure_scheduling();
}
