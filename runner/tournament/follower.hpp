#pragma once

#include <future>
#include <map>

#include "runner/store/workshop.hpp"

namespace snakeladder {

// Follows a config and its bots' files while a ladder runs. Whatever is wrong with them is a
// warning, and what played before plays on.
class Follower {
 public:
  // Make it before the bots are first prepared, so that no edit falls in between.
  Follower(Config config, fs::path database, const Workshop& workshop);
  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;
  ~Follower() { workshop_.cancel_builds(); }

  // Looks once; call it a few times a second. Changes `entered`, and returns true, if a bot has
  // come, gone or changed. Builds go on in the background meanwhile.
  bool update(Workshop::Field& entered);

 private:
  struct State {
    BotSpec spec;
    std::string files;

    bool operator==(const State&) const = default;
  };
  struct Watched {
    State seen;   // at the last look
    State tried;  // when it was last prepared
    std::future<Contestant> preparing;
  };

  State state_of(const BotSpec& spec) const;
  void reload_config();
  bool follow(const BotSpec& spec, std::vector<Contestant>& field);

  Config config_;
  fs::path database_;
  const Workshop& workshop_;
  Premises premises_;
  std::string config_seen_;
  std::string config_tried_;
  std::map<std::string, Watched> watched_;
};

}  // namespace snakeladder
