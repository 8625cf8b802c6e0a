#include "runner/server/live_tournament.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "runner/base/console.hpp"
#include "runner/base/json.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/stored/settings.hpp"
#include "runner/web/board_json.hpp"
#include "runner/web/machines_json.hpp"
#include "runner/web/news_json.hpp"
#include "runner/web/table_json.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

std::string identity_of(const fs::path& file) {
  struct stat status {};
  return stat(file.c_str(), &status) == 0 ? fmt::format("{} {}", status.st_dev, status.st_ino) : "";
}

// The stamps change with any commit. Readers make and remove an empty log, which does not count.
std::string stamps_of(const fs::path& file, const fs::path& config) {
  std::string stamps = identity_of(file);
  std::error_code none;
  for (const fs::path& path : {file, fs::canonical(file, none).concat("-wal"), config}) {
    if (struct stat status{}; stat(path.c_str(), &status) == 0 && status.st_size > 0) {
      stamps +=
          fmt::format(" {} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    }
  }
  return stamps;
}

// While this stays the same, so do the seats and places of the matches that were read. It changes
// with another file at the same path, another `rank_by`, matches that were discarded, or two
// entrants that turn out to be one.
std::string identity_of_results(const Database& database, const Registry& registry) {
  const std::vector<Call> calls = database.calls();
  auto settings = database.settings();
  std::string identity =
      fmt::format("{} {} {} {}", identity_of(database.path()), settings["rank_by"],
                  settings[removals_key], calls.empty() ? 0 : calls.front().started_ms);
  for (const Entrant& entrant : registry.entrants) {
    identity += entrant.same_as ? fmt::format(" {}", number(entrant.id)) : "";
  }
  return identity;
}

auto rated_in(const Ranking& ranking) {
  decltype(LiveTournament::Snapshot::rated) rated;
  for (const Standing& bot : ranking.standings) {
    if (bot.is_rated()) {
      rated.emplace(bot.label, bot.entrant.version);
    }
  }
  return rated;
}

}  // namespace

LiveTournament::LiveTournament(fs::path file, PageOptions options)
    : file_(std::move(file)), options_(std::move(options)) {
  follow();
  hide_progress();
  ranking_thread_ =
      std::jthread([this](const std::stop_token& stop) { repeat(stop, &LiveTournament::follow); });
  statistics_thread_ = std::jthread([this](const std::stop_token& stop) {
    // On Linux this lowers the priority of this thread alone, so a runner's matches come first.
    setpriority(PRIO_PROCESS, gettid(), 5);
    repeat(stop, &LiveTournament::follow_statistics);
  });
}

LiveTournament::State LiveTournament::state() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

Database LiveTournament::open() const {
  keep_open(file_);
  return Database::open_to_read(file_);
}

// A failure is told once, and what was known stays.
void LiveTournament::repeat(const std::stop_token& stop, void (LiveTournament::*step)()) {
  std::string last_fault;
  do {
    try {
      (this->*step)();
    } catch (const std::exception& fault) {
      if (last_fault != fault.what()) {
        last_fault = fault.what();
        say("warning: {}", last_fault);
      }
      const std::lock_guard lock(mutex_);
      state_.problem = options_.is_public ? "the database cannot be read" : last_fault;
    }
  } while (rest(stop, 250ms));
}

void LiveTournament::follow() {
  const std::int64_t now_ms = milliseconds_since_1970();
  if (std::error_code none; !fs::is_regular_file(file_, none) || fs::file_size(file_, none) == 0) {
    const std::lock_guard lock(mutex_);
    state_.status.is_playing = false;
    state_.status.progress.reset();
    state_.problem = "the database is not there";
    stamps_.clear();
    return;
  }
  keep_open(file_);
  const bool is_playing = has_runner(file_);
  // A runner that is killed writes nothing, and yet its machines are lost.
  const std::string stamps = stamps_of(file_, config_) + (is_playing ? " playing" : "");
  const bool is_current =
      stamps == stamps_ && !movers_.is_due() && (is_playing || ranker_.is_exact());
  {
    const std::lock_guard lock(mutex_);
    state_.status.is_playing = state_.status.is_playing || is_playing;
    state_.current_at_ms = is_current ? now_ms : state_.current_at_ms;
  }
  if (is_current || (is_playing && Clock::now() < ranking_due_)) {
    return;
  }
  const Clock::time_point start = Clock::now();
  const Duration work_before = own_processor_time();
  const Database database = open();
  config_ = config_file_of(database);
  const PlayStatus status = PlayStatus::of(database, is_playing);
  std::string machines = machines_json(machine_table(database), options_.is_public);
  {
    // The end of play is told only with the runner's last word, or it would seem to be killed.
    const std::lock_guard lock(mutex_);
    state_.status.is_playing = is_playing;
    state_.status.progress = status.progress;
  }
  rank_again(database, is_playing, !is_playing && stamps != stamps_);
  stamps_ = stamps;
  // Ranking may use a twentieth of one core. To keep the ranking under 4 s old, it may use up to a
  // quarter.
  const Duration work = own_processor_time() - work_before;
  const Duration latest = std::max<Duration>(4s - (Clock::now() - start), 1s);
  ranking_due_ = start + std::max(std::clamp<Duration>(20 * work, 1s, latest), 4 * work);
  const std::lock_guard lock(mutex_);
  state_.status = status;
  state_.machines = std::move(machines);
  state_.current_at_ms = now_ms;
  state_.problem.clear();
}

// `is_new_rest` says that play has stopped, or that the file has changed with no runner in sight.
// Even without a new match, an experiment's answer and its charts may then be others.
void LiveTournament::rank_again(const Database& database, bool is_playing, bool is_new_rest) {
  Results results = results_in(database, std::nullopt);
  auto snapshot = std::make_shared<Snapshot>(*state().snapshot);
  const std::string identity = identity_of_results(database, results.registry);
  const Counting counting = results.counting_for(options_.scenarios, options_.excluded);
  const std::string news = news_json(database, counting, std::nullopt, options_.is_public);
  const bool has_changed = is_new_rest || identity != identity_ || news != snapshot->news ||
                           ranker_.has_other_field(results) ||
                           results.matches != snapshot->index.size();
  if (!has_changed && !movers_.is_due() && (is_playing || ranker_.is_exact())) {
    return;
  }
  if (identity != identity_ || results.matches < snapshot->index.size()) {
    snapshot->index = {};
    ranker_ = LiveRanker(options_);
    movers_ = {};
  }
  if (is_new_rest) {
    movers_.make_due();
  }
  snapshot->index.update(database, results.matches);
  const Ranking ranking = ranker_.rank(results, snapshot->index, is_playing);
  snapshot->mask = options_.is_public ? FolderMask(results.registry.entrants) : FolderMask();
  const auto shown = [&](std::string json) { return snapshot->mask.in_json(std::move(json)); };
  snapshot->registry = results.registry;
  for (Entrant& entrant : snapshot->registry.entrants) {
    entrant.name = snapshot->mask.in_text(entrant.name);
  }
  snapshot->counting = counting;
  snapshot->news = news;
  snapshot->scenarios = results.scenarios;
  snapshot->ranking = std::make_shared<std::string>(shown(rows_json(ranking.table())));
  snapshot->board = shown(board_json(ranking, results.registry, news));
  if (movers_.is_due()) {
    movers_.renew(database, snapshot->index, options_, ranker_.is_exact());
  }
  snapshot->movers = movers_.json(ranking);
  snapshot->rated = rated_in(ranking);
  snapshot->has_course = ranking.is_of_experiment || ranking.contest;
  if (has_changed) {
    snapshot->serial = std::max(snapshot->serial + 1, milliseconds_since_1970());
  }
  identity_ = identity;
  const std::lock_guard lock(mutex_);
  state_.snapshot = std::move(snapshot);
}

void LiveTournament::follow_statistics() {
  const State before = state();
  const Clock::time_point due =
      before.snapshot->rated != rated_in_report_ ? due_for_new_bots_ : statistics_due_;
  if (before.snapshot->serial == tried_serial_ || !has_reader_ || !before.problem.empty() ||
      (before.status.is_playing && Clock::now() < due)) {
    return;
  }
  has_reader_ = false;
  const Clock::time_point start = Clock::now();
  tried_serial_ = before.snapshot->serial;
  const Database database = open();
  if (const std::string identity = identity_of_results(database, database.registry());
      identity != kinds_identity_) {
    known_kinds_ = {};
    kinds_identity_ = identity;
  }
  auto report = std::make_shared<std::string>(report_json(database, options_, &known_kinds_));
  const Clock::duration work = Clock::now() - start;
  statistics_due_ =
      Clock::now() + (before.snapshot->has_course ? std::max<Clock::duration>(1s, 10 * work)
                                                  : std::max<Clock::duration>(10s, 100 * work));
  due_for_new_bots_ = Clock::now() + 3 * work;
  rated_in_report_ = before.snapshot->rated;
  const std::lock_guard lock(mutex_);
  state_.report = std::move(report);
  state_.report_serial = tried_serial_;
}

}  // namespace snakeladder
