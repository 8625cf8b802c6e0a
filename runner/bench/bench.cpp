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
#include "runner/sandbox/this_machine.hpp"
#include "storage/database.hpp"

namespace snakeladder {
namespace {

// This describes a config, but for its number of rounds.
struct Workload {
  int players;
  std::string text;
  bool kept = false;
};

Workload instant_bots(const char* handshake, int max_ticks, bool kept = false) {
  std::string text = fmt::format("[board]\napples = 0\nmax_ticks = {}\n", max_ticks);
  for (const char* name : {"a", "b"}) {
    text += fmt::format("[[bot]]\nname = '{}'\ncommand = './instant_bot {}'\nkeep_alive = {}\n",
                        name, handshake, kept);
  }
  return {2, text, kept};
}

Workload random_bots() {
  std::string text = "players = 4\n";
  for (const char* name : {"a", "b", "c", "d"}) {
    text += fmt::format("[[bot]]\nname = '{}'\nbuiltin = 'random'\n", name);
  }
  return {4, text};
}

struct Timing {
  double seconds = 0;       // This is the time of the whole command.
  double playing_rate = 0;  // It is in matches a second, without starting up and ranking.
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
    add("kept C bots, 30 ticks a match", "moves/s", against_floor(instant_bots("ascii", 30, true)),
        ">= 0.75");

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
    constexpr double nanoseconds_allowed = 200;
    add("copy and step of a duel / 200 ns", "ns", median([] {
          return Comparison{time_copy_and_step(), nanoseconds_allowed};
        }),
        "<= 1");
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
      add_kept_starter_rows();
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

  // Runs the real command, as a process of its own that has just these cores.
  Timing run_command(const Workload& workload, std::int64_t rounds, std::span<const int> cores,
                     const char* name) const {
    abandon_if_interrupted();
    const fs::path config = folder_.path() / fmt::format("{}.toml", name);
    write_file_whole(config, fmt::format("rounds = {}\n{}", rounds, workload.text));
    run_on(cores);
    const Clock::time_point start = Clock::now();
    const CommandOutput output = run_tool({own_program(), "run", config});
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
                        timing.snake_moves / time_floor(bot(), timing.ticks, all_, workload.kept)};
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

  // Times each starter that this machine can run, against `flood`.
  void add_kept_starter_rows() {
    struct Starter {
      const char* work;
      const char* file;
      std::vector<std::string> trial;  // This command succeeds if the starter can run.
      const char* keys;
      const char* target;
    };
    const std::array<Starter, 3> starters{
        {{"Node starter",
          "javascript/bot.js",
          {"node", "--version"},
          "command = 'node bot.js'",
          ">= 4"},
         {"Java starter",
          "java/Bot.java",
          {"javac", "-version"},
          "build = 'javac Bot.java'\ncommand = 'java -cp . Bot'",
          ">= 4"},
         {"Python starter with numpy",
          "python/bot.py",
          {"/usr/bin/python3", "-c", "import numpy"},
          "command = \"/usr/bin/python3 -c 'import numpy, bot; bot.main()'\"",
          ">= 3"}}};
    for (const Starter& starter : starters) {
      if (!can_run(starter.trial)) {
        say("{}: left out, since `{}` fails", starter.work, joined(starter.trial, " "));
        continue;
      }
      const fs::path file = folder_.path() / starter.file;
      fs::create_directories(file.parent_path());
      write_file_whole(file, embedded_file(fmt::format("configs/starter/{}", starter.file)));
      const auto rate = [&](bool kept, std::int64_t rounds) {
        const std::string bots = fmt::format(
            "[[bot]]\nname = 'flood'\nbuiltin = 'flood'\n[[bot]]\nname = 'it'\ndir = "
            "'{}'\nkeep_alive = {}\n{}\n",
            file.parent_path().filename().string(), kept, starter.keys);
        return 2 * double(rounds) / fresh_run({2, bots}, rounds, all_).seconds;
      };
      // The first run builds it.
      rate(false, 1);
      const auto rounds =
          static_cast<std::int64_t>(1 + 25 * options_.seconds * double(all_.size()));
      add(fmt::format("{}, kept / fresh", starter.work), "matches/s",
          {rate(true, rounds), rate(false, rounds)}, starter.target);
    }
  }

  static bool can_run(const std::vector<std::string>& command) {
    try {
      return run_tool(command).exit_code == 0;
    } catch (const Unrunnable&) {
      return false;
    }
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
