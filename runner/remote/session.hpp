#pragma once

#include <future>
#include <set>

#include "runner/play/scheduled_match.hpp"
#include "runner/remote/link.hpp"
#include "runner/remote/parcels.hpp"

namespace snakeladder {

// What all the machines of one call share.
struct FleetSetup {
  const Outside& outside;
  const Sandbox& sandbox;
  Terms terms;
  // This describes the runner's own call. A worker's is a copy, with its machine filled in.
  Call call;
  // A worker is given no match until it has built and tried all of these.
  std::span<const Contestant> first_bots;
  Parcels parcels{};
};

// What the runner and one worker have told each other: which bots the worker has, and which
// matches it owes. Only one thread uses it, and any exception ends it.
class Session {
 public:
  Session(FleetSetup& setup, const Launch& launch, const Bell& bell);

  // Waits a moment, and answers what the worker has said. Appends each batch that has come back to
  // `returned`. Such a batch holds only the matches that were not played.
  void exchange(std::vector<Batch*>& returned);

  // This is null until the worker has said what machine it is on.
  const std::shared_ptr<const Call>& call() const { return call_; }
  std::optional<std::string> why_waiting() const { return link_.why_waiting(); }
  // This is 0 until the worker has built and tried the first bots.
  int slots() const { return takes_matches_ ? slots_ : 0; }

  // The batch counts as lent even if this throws.
  void lend(Batch& batch);
  void stop_starting_matches();
  // Gives up all leases. Nothing more may be read from the worker then, so no match counts twice.
  void take_back(std::vector<Batch*>& returned);

 private:
  // The worker's failed audition of a bot, while the bot is being tried on this machine.
  struct Doubt {
    const Parcel* parcel;
    std::string failure;
    std::future<bool> works_here;
  };

  void require_progress(bool has_news);
  void greet(const Hello& hello);
  const Parcel& offer(const Contestant& bot);
  const Parcel& offered(int number) const;
  void enter(const Contestant& bot);
  void note_ready(const Ready& ready);
  void settle_doubts();
  Batch* settle_lease(LeaseResults& results);

  FleetSetup& setup_;
  const Launch& launch_;
  Link link_;
  std::shared_ptr<const Call> call_;
  int slots_ = 0;
  bool takes_matches_ = false;
  bool has_sent_stop_ = false;
  std::map<int, const Parcel*> offered_;
  std::set<int> unready_;  // offers
  std::vector<Doubt> doubts_;
  std::set<EntrantId> entered_;
  std::map<std::int64_t, Batch*> leases_;
  std::int64_t next_lease_ = 0;
  double longest_lease_ms_ = 0;
  Duration time_without_news_{};
  Clock::time_point last_exchange_ = Clock::now();
  std::vector<LeaseResults> held_results_;  // those that must wait until no doubt is left
};

}  // namespace snakeladder
