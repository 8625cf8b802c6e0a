#include "runner/bench/bench.hpp"

#include <fcntl.h>

#include "runner/base/console.hpp"
#include "runner/base/cores.hpp"
#include "runner/base/files.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/bench/engine_bench.hpp"
#include "runner/bench/floor.hpp"
#include "runner/embedded/files.hpp"
#include "runner/match/move_clock.hpp"
#include "runner/sandbox/launcher.hpp"
#include "storage/database.hpp"

namespace snakeladder {
namespace {

// A config without its number of rounds.
struct Workload {
  int players;
  std::string text;
};

Workload instant_bots(const char* handshake, int max_ticks) {
  std::string text = fmt::format("[board]\napples = 0\nmax_ticks = {}\n", max_ticks);
  for (const char* name : {"a", "b"}) {
    text += fmt::format("[[bot]]\nname = '{}'\ncommand = './instant_bot {}'\n", name, handshake);
  }
  return {2, text};
}

Workload random_bots() {
  std::string text = "players = 4\n";
  for (const char* name : {"a", "b", "c", "d"}) {
    text += fmt::format("[[bot]]\nname = '{}'\nbuiltin = 'random'\n", name);
  }
  return {4, text};
}

struct Timing {
  double seconds = 0;       // of the whole command
  double playing_rate = 0;  // matches a second, without starting up and ranking
  double peak_mebibytes = 0;
  double snake_moves = 0;
  std::vector<int> ticks;
};

struct Comparison {
  double product = 0;
  double reference = 0;

  double ratio() const { return product / reference; }
};

class Bench {
 public:
  explicit Bench(const BenchOptions& options)
      : options_(options), folder_(fs::temp_directory_path(), "snakeladder-bench-") {
    write_all(Descriptor::open(bot(), O_WRONLY | O_CREAT, 0755).get(), embedded_file("instant_bot"),
              "the bot");
  }

  Table run() {
    const Comparison ascii = against_floor(instant_bots("ascii", 1000));
    add("C bots, ascii", "moves/s", ascii, ">= 0.8");
    add("C bots, utf8", "moves/s", against_floor(instant_bots("utf8", 1000)), ">= 0.8");
    add("C bots, one tick a match", "starts/s", against_floor(instant_bots("ascii", 1)), ">= 0.6");

    const std::int64_t rounds = rounds_for(random_bots(), all_);
    add("built-in random bots / first floor", "moves/s", median([&] {
          const Timing timing = fresh_run(random_bots(), rounds, all_);
          return Comparison{timing.snake_moves / timing.seconds, ascii.reference};
        }),
        ">= 30");
    add("engine, 256x256 / 32x32", "ns/move", median([] {
          return Comparison{time_engine(256, 100).nanoseconds_each,
                            time_engine(32, 400).nanoseconds_each};
        }),
        "<= 1.5");
    for (const int side : {32, 256}) {
      const FloodSpeed flood = time_flood(side);
      add(fmt::format("flood / breadth-first, {0}x{0}", side), "fills/s",
          {flood.fills_per_second, flood.searches_per_second}, ">= 10");
    }
    if (all_.size() > 1) {
      add("two workers / one, C bots", "moves/s", scaling(instant_bots("ascii", 1000)), ">= 1.8");
      add("two workers / one, built-in bots", "moves/s", scaling(random_bots()), ">= 1.8");
    }
    if (options_.full) {
      add_large_database_rows();
    }
    return table_;
  }

 private:
  fs::path bot() const { return folder_.path() / "instant_bot"; }

  void add(const std::string& work, const char* unit, Comparison figures, const char* target) {
    say("{}: {:.2f}", work, figures.ratio());
    table_.rows.push_back(
        {work, unit, figures.product, figures.reference, figures.ratio(), target});
  }

  template <typename Measure>
  Comparison median(Measure measure) const {
    std::vector<Comparison> pairs(options_.repeats);
    std::ranges::generate(pairs, measure);
    std::ranges::sort(pairs, {}, &Comparison::ratio);
    return pairs[pairs.size() / 2];
  }

  // The real command, as a process of its own that has just these cores.
  Timing run_command(const Workload& workload, std::int64_t rounds, std::span<const int> cores,
                     const char* name) const {
    abandon_if_interrupted();
    const fs::path config = folder_.path() / fmt::format("{}.toml", name);
    write_file_whole(config, fmt::format("rounds = {}\n{}", rounds, workload.text));
    run_on(cores);
    const Clock::time_point start = Clock::now();
    const CommandOutput output = run_tool({fs::read_symlink("/proc/self/exe"), "run", config});
    const std::chrono::duration<double> seconds = Clock::now() - start;
    run_on({});
    abandon_if_interrupted();
    const std::size_t rate = output.errors.rfind(" matches/s)");
    if (output.exit_code != 0 || rate == std::string::npos ||
        output.errors.find("forfeits") != std::string::npos) {
      throw std::runtime_error("a run of the benchmark failed:" + quoted_tail(output.errors));
    }
    return {seconds.count(),
            std::strtod(&output.errors[output.errors.rfind('(', rate) + 1], nullptr),
            static_cast<double>(output.peak_memory_bytes) / (1 << 20)};
  }

  Timing fresh_run(const Workload& workload, std::int64_t rounds,
                   std::span<const int> cores) const {
    Timing timing = run_command(workload, rounds, cores, "fresh");
    const fs::path file = folder_.path() / "fresh.db";
    Database::open_to_read(file).for_each_match(
        Database::Detail::results, [&](const MatchRecord& match) {
          timing.ticks.push_back(match.ticks);
          for (const SeatRecord& seat : match.seats) {
            timing.snake_moves += seat.death != Death::none ? seat.died_at : match.ticks;
          }
        });
    fs::remove(file);
    return timing;
  }

  std::int64_t rounds_for(const Workload& workload, std::span<const int> cores) const {
    const Timing trial = fresh_run(workload, 50 * std::ssize(cores), cores);
    return 1 + static_cast<std::int64_t>(trial.playing_rate * options_.seconds / workload.players);
  }

  Comparison against_floor(const Workload& workload) const {
    const std::int64_t rounds = rounds_for(workload, all_);
    return median([&] {
      const Timing timing = fresh_run(workload, rounds, all_);
      return Comparison{timing.snake_moves / timing.seconds,
                        timing.snake_moves / time_floor(bot(), timing.ticks, all_)};
    });
  }

  Comparison scaling(const Workload& workload) const {
    const std::int64_t rounds = rounds_for(workload, all_.first(2));
    return median([&] {
      const Timing two = fresh_run(workload, rounds, all_.first(2));
      const Timing one = fresh_run(workload, rounds, all_.first(1));
      return Comparison{two.snake_moves / two.seconds, one.snake_moves / one.seconds};
    });
  }

  void add_large_database_rows() {
    constexpr std::int64_t tenth = 25'000;
    const Timing small = fresh_run(random_bots(), tenth, all_);
    const Timing large = run_command(random_bots(), 10 * tenth, all_, "large");
    add("peak memory, 1,000,000 matches / 100,000", "MiB",
        {large.peak_mebibytes, small.peak_mebibytes}, "<= 1.1");
    std::int64_t rounds = 10 * tenth;
    add("into a million matches / into none", "matches/s", median([&] {
          return Comparison{run_command(random_bots(), rounds += tenth, all_, "large").playing_rate,
                            fresh_run(random_bots(), tenth, all_).playing_rate};
        }),
        ">= 0.8");
  }

  BenchOptions options_;
  TemporaryFolder folder_;
  std::span<const int> all_ = std::span(usable_cores()).first(default_workers());
  Table table_{{{"work"}, {"unit"}, {"product"}, {"reference"}, {"ratio", 2}, {"target"}}};
};

}  // namespace

Table run_benchmarks(const BenchOptions& options) { return Bench(options).run(); }

}  // namespace snakeladder
