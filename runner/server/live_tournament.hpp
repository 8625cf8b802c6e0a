#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "runner/analysis/status.hpp"
#include "runner/base/clocks.hpp"
#include "runner/server/live_ranker.hpp"
#include "runner/server/movers.hpp"
#include "runner/web/folder_mask.hpp"
#include "runner/web/report_json.hpp"

namespace snakeladder {

// Follows a database that a runner may be writing, and keeps answers ready. One thread keeps the
// ranking a few seconds old at most. Another works out the statistics, which takes far longer, so
// while a runner plays it rests a hundred times as long as it has worked, or three times if they
// lack a bot. The file is open only
// while it is being read.
class LiveTournament {
 public:
  using Text = std::shared_ptr<const std::string>;

  // This holds all that goes with one ranking. It never changes once it is shared.
  struct Snapshot {
    MatchIndex index;
    FolderMask mask;
    Registry registry;  // with its entrants under the names that are shown
    Counting counting;
    std::vector<std::string> scenarios;
    Text ranking = std::make_shared<std::string>("[]");  // as `rank` prints it
    std::string board = "null";                          // for the page
    std::string movers = "[]";
    std::string news;  // It is part of the board, and kept only to be compared.
    std::set<std::pair<std::string, std::string>> rated;  // the bots' labels and versions
    // An experiment's answer and a contest's rounds come with the statistics, so those are urgent.
    bool has_course = false;
    // It rises whenever the results have changed. It is a time, since a page that stays open must
    // not get one number from two servers.
    std::int64_t serial = 0;
  };
  struct State {
    std::shared_ptr<const Snapshot> snapshot = std::make_shared<Snapshot>();
    PlayStatus status;
    std::string machines = "[]";
    std::int64_t current_at_ms = 0;  // when the ranking was last known to be the database's
    std::string problem;             // why it cannot be followed now
    Text report;                     // null until the statistics have been worked out
    std::int64_t report_serial = 0;  // of the snapshot that it was begun with
  };

  // Ranks the file at once if it is there, so that a bad file or option is refused at the start.
  LiveTournament(fs::path file, PageOptions options);

  // Any thread may call these.
  State state() const;
  const PageOptions& options() const { return options_; }
  Database open() const;
  // Statistics are worked out again only after this has been called, which is while somebody looks.
  void note_reader() { has_reader_ = true; }

 private:
  void follow();
  void rank_again(const Database& database, bool is_playing, bool is_new_rest);
  void follow_statistics();
  void repeat(const std::stop_token& stop, void (LiveTournament::*step)());

  fs::path file_;
  PageOptions options_;
  mutable std::mutex mutex_;  // guards the state
  State state_;
  std::atomic<bool> has_reader_ = true;

  // Only the ranking thread uses these.
  std::string stamps_;
  fs::path config_;       // It is watched too, since it may disqualify a bot.
  std::string identity_;  // of the results in the index
  LiveRanker ranker_{options_};
  Clock::time_point ranking_due_;
  Movers movers_;
  // Only the statistics thread uses these.
  Clock::time_point statistics_due_;
  Clock::time_point due_for_new_bots_;
  decltype(Snapshot::rated) rated_in_report_;
  std::int64_t tried_serial_ = 0;  // a failure is not tried again until something has changed
  KnownKinds known_kinds_;         // With these, each replay is played only once.
  std::string kinds_identity_;     // of the results that those kinds belong to

  std::jthread ranking_thread_;
  std::jthread statistics_thread_;
};

}  // namespace snakeladder
