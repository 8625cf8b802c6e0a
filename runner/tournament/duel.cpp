#include "runner/tournament/duel.hpp"

#include "runner/rating/pair_totals.hpp"
#include "runner/store/hash.hpp"
#include "runner/store/lineup.hpp"
#include "runner/text/strings.hpp"
#include "runner/tournament/plan.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t losses_named = 5;

// Counts groups in the order of their ids, whatever order they end in: quick wins would otherwise
// come first, and the verdict would depend on the number of workers.
class Tally {
 public:
  explicit Tally(const Hypotheses& hypotheses) : hypotheses_(hypotheses) {}

  void add(const MatchRecord& match) {
    const std::lock_guard lock(mutex_);
    if (decided_) {
      return;
    }
    // The new bot has seat 0 in a group's first match and seat 1 in its second.
    const int own = match.seats[match.id % 2].place;
    const int other = match.seats[1 - match.id % 2].place;
    half_points_[match.id] = static_cast<int>(2 * score_against(own, other));
    while (!decided_ && half_points_.contains(next_id_) && half_points_.contains(next_id_ + 1)) {
      const int first = take_next();
      ++outcome_.counts[first + take_next()];
      outcome_.verdict = verdict_on(outcome_.counts, hypotheses_);
      decided_ = outcome_.verdict != Verdict::undecided;
    }
  }

  bool decided() const { return decided_; }

  DuelOutcome outcome() {
    const std::lock_guard lock(mutex_);
    return outcome_;
  }

 private:
  int take_next() {
    const int half_points = half_points_.extract(next_id_).mapped();
    if (half_points == 0 && outcome_.losses.size() < losses_named) {
      outcome_.losses.push_back(next_id_);
    }
    ++next_id_;
    return half_points;
  }

  Hypotheses hypotheses_;
  std::mutex mutex_;
  std::map<std::int64_t, int> half_points_;
  std::int64_t next_id_ = 0;
  DuelOutcome outcome_;
  std::atomic<bool> decided_ = false;
};

fs::path file_in_store(const Config& config, std::span<const Contestant> bots) {
  std::string identity = describe(config.rank_by);
  for (const auto& [key, value] : Terms::of(config).locked()) {
    identity += fmt::format("\n{}={}", key, value);
  }
  for (const Contestant& bot : bots) {
    identity += fmt::format("\n{}@{}", bot.name, bot.version);
  }
  Store(config.store()).make();
  fs::create_directories(config.store() / "sprt");
  return fs::proximate(config.store() / "sprt" / (hash_of_text(identity).substr(0, 12) + ".db"));
}

void enter_pair(const Database& database, const Config& config, std::span<Contestant> bots) {
  require_same_terms(database, config, true);
  database.connection().transaction([&] {
    adopt_terms(database, config);
    std::vector<StageRecord> stages{{.kind = std::string(sprt_kind)}};
    for (Contestant& bot : bots) {
      stages[0].roster.push_back(bot.entrant = database.enter(bot.name, bot.version));
    }
    if (const auto stored = database.stages(); !stored.empty() && stored != stages) {
      refuse("{} holds a test of other bots or versions; give another file with --db",
             database.path().string());
    }
    database.save_stages(stages);
    database.list_only(stages[0].roster);
  });
}

}  // namespace

std::string describe(const PairCounts& counts, const Hypotheses& hypotheses) {
  const Advantage advantage = advantage_of(counts);
  return fmt::format("LLR {:.2f} ({:.2f}, {:.2f}), Elo {:.1f} +- {:.1f}, LOS {:.1f}%",
                     log_likelihood_ratio(counts, hypotheses), hypotheses.lower_bound(),
                     hypotheses.upper_bound(), advantage.elo, advantage.error,
                     100 * advantage.likelihood_of_superiority);
}

DuelOutcome play_duel(Config config, const std::array<std::string, 2>& new_and_old,
                      const fs::path& file, const Hypotheses& hypotheses, const Effort& effort) {
  config.players = 2;
  if (const std::string why = why_board_is_too_small(config.match.rules, 2); !why.empty()) {
    refuse("{}: {}", config.file.string(), why);
  }
  Lineup lineup(config, new_and_old, file, true);
  std::vector<Contestant> bots = lineup.resolve_all();
  if (bots[0].name == bots[1].name && bots[0].version == bots[1].version) {
    bots[1].name += " (2)";
  }
  const Database database =
      Database::open_to_write(file.empty() ? file_in_store(config, bots) : file);
  enter_pair(database, config, bots);

  Tally tally(hypotheses);
  database.for_each_match(Database::Detail::places,
                          [&](const MatchRecord& match) { tally.add(match); });
  if (!tally.decided()) {
    const Database reader = database.reader();
    PlayedMatches played(std::array{&reader});
    std::int64_t id = -1;
    const auto schedule = [&] {
      do {
        ++id;
      } while (played.first_from(id) == id);
      return rotated(
          first_of_group(id / 2, id / 2, {bots.data(), &bots[1]}, config.seed, sprt_kind), id);
    };
    Sitting(database, lineup.sandbox(), Terms::of(config), effort)
        .play(
            {.schedule = schedule,
             .observe = [&](const MatchRecord& match) { tally.add(match); },
             .decided = [&] { return tally.decided(); },
             .status = [&] { return std::vector{describe(tally.outcome().counts, hypotheses)}; }});
  }
  DuelOutcome outcome = tally.outcome();
  outcome.database = database.path();
  return outcome;
}

}  // namespace snakeladder
