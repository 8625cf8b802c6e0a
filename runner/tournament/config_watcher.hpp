#pragma once

#include <future>
#include <map>
#include <set>

#include "runner/bots/bot_builder.hpp"
#include "runner/match/move_clock.hpp"

namespace snakeladder {

// Follows a config and its bots' files while a ladder runs. Whatever is wrong with them is a
// warning, and what played before plays on.
//
// It polls, which unlike inotify works on a network file system and has no limit on folders. A
// change counts once two looks in a row agree, so a file is not taken half saved. Between changes
// it only asks for the stamps of the files and folders that it knows, and spends under a hundredth
// of a core on that, however many they are.
class ConfigWatcher {
 public:
  // Make it before the bots are first prepared, so that no edit falls in between.
  ConfigWatcher(Config config, fs::path database, const BotBuilder& builder);
  ConfigWatcher(const ConfigWatcher&) = delete;
  ConfigWatcher& operator=(const ConfigWatcher&) = delete;
  ~ConfigWatcher() { builder_.cancel_builds(); }

  const Config& config() const { return config_; }

  // Either may throw, to keep out what it is given.
  struct Hooks {
    std::function<void(const Config&)> take_config;  // before a changed config is followed
    std::function<void(Contestant&)> admit;          // gives a new version its entrant
  };

  // Call it a few times a second. Changes `field`, and returns true, if a bot has come, gone or
  // changed. Builds go on in the background meanwhile. `after_fault`: the host has failed a match,
  // so every frozen file is looked at.
  bool update(BotBuilder::Field& field, const Hooks& hooks, bool after_fault);

 private:
  struct State {
    BotSpec spec;
    std::vector<std::string> read{};  // with `from`, the stored version's
    std::string files{};
    std::string needs{};  // the state of what it needs from outside its own files

    bool operator==(const State&) const = default;
  };
  struct Watched {
    State seen;   // at the last look
    State tried;  // when it was last prepared
    FileStamps stamps;
    bool settled = false;         // its stamps tell of any change
    bool has_lost_files = false;  // that its playing version needs
    Clock::time_point next_look;
    std::future<Contestant> preparing;
  };

  std::string needs_of(const State& state) const;
  bool look_at(const BotSpec& spec, Watched& watched) const;
  std::set<std::string> with_changed_read_files(std::span<const Contestant> bots, bool after_fault);
  bool check_files(BotBuilder::Field& field, bool after_fault);
  bool reload_config(const Hooks& hooks);
  bool follow(const BotSpec& spec, std::vector<Contestant>& field, const Hooks& hooks);
  bool drop_removed(BotBuilder::Field& field);

  Config config_;
  fs::path database_;
  const BotBuilder& builder_;
  TournamentPaths paths_;
  int most_players_;  // of the scenarios that the ladder began with
  std::string config_seen_;
  std::string config_tried_;
  std::map<std::string, Watched> watched_;
  Clock::time_point next_stamp_check_;
};

}  // namespace snakeladder
