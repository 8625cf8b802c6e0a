#pragma once

#include <mutex>

#include "runner/bots/manifest.hpp"
#include "runner/remote/messages.hpp"

namespace snakeladder {

// Gives the paths of a list's plain files that travel to a worker, in the order in which they do.
// An absolute `read` path cannot be made there, so the worker's machine must have it already.
std::vector<std::string> travelling_files(const FileList& list);

// A version of a bot with its `read` files, as the runner offers it to workers. Any thread may use
// it.
class Parcel {
 public:
  // Throws BrokenBot if the store has lost the bot.
  Parcel(int number, Contestant bot);

  const Offer& offer() const { return offer_; }
  // Whether the `read` files still are those of the version. If not, they cannot be sent.
  bool is_current() const;
  // Throws std::system_error, saying what has changed, unless they are.
  void require_current() const;
  Files files_for(const Want& want) const;
  // Says whether the bot passes all its auditions on this machine, which it finds out only once.
  bool works_here(const Scenario& scenario, const Limits& limits, const Sandbox& sandbox) const;

 private:
  Contestant bot_;
  Offer offer_;
  std::vector<std::string> build_files_;
  std::vector<std::string> read_files_;
  mutable std::once_flag tried_;
  mutable bool works_here_ = true;
};

// The parcels of one call, one for each version.
class Parcels {
 public:
  // The bot must not be built in. Any thread may call it.
  const Parcel& of(const Contestant& bot);

 private:
  std::mutex mutex_;
  std::map<std::string, Parcel> by_version_;
};

}  // namespace snakeladder
