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

  static constexpr std::string_view fate_of_broken = "joins when it is mended";

  const Config& config() const { return config_; }

  // Either hook may throw, to keep out what it is given.
  struct Hooks {
    // This is called before a changed config is followed.
    std::function<void(const Config&)> take_config;
    // This gives a new version its entrant.
    std::function<void(Contestant&)> admit;
  };

  // Call it a few times a second. Changes `field`, and returns true, if a bot has come, gone,
  // changed or broken. Builds go on in the background meanwhile. If the host has failed a match,
  // give `after_fault`, and every frozen file is looked at.
  bool update(BotBuilder::Field& field, const Hooks& hooks, bool after_fault);

  // Ends each build whose bot has changed since it began, so that one which hangs does not hold up
  // its fix. update() does this too, and then prepares the bot again.
  void give_up_outdated_builds(const Config& latest);
  // Makes the next update() prepare the bot, even if it has not changed.
  void prepare_again(const std::string& name) { watched_[name].last_prepared = {}; }

 private:
  // All that makes a bot's version. The two texts only serve to be compared.
  struct State {
    BotSpec spec;
    std::vector<std::string> read{};  // For a bot with `from`, these are the stored version's.
    std::string own_files{};
    std::string outside_files{};

    bool operator==(const State&) const = default;
  };
  struct Watched {
    State last_seen;
    State last_prepared;
    FileStamps stamps;
    bool stamps_suffice = false;  // They would show any change since the last look.
    bool has_lost_files = false;  // Its playing version lacks files, or they have changed.
    Clock::time_point next_look;
    std::future<Contestant> preparing;
  };

  std::string outside_files_of(const State& state) const;
  // Returns whether the bot is as it was at the last look.
  bool look_at(const BotSpec& spec, Watched& watched) const;
  std::set<std::string> with_changed_read_files(std::span<const Contestant> bots, bool after_fault);
  bool has_room_for_a_build();
  void prepare_if_changed(const BotSpec& spec, Watched& watched);
  void let_go_of_old_builds(const BotBuilder::Field& field);

  // Each of these returns whether it has changed the config or the field.
  bool reload_config(const Hooks& hooks);
  bool set_aside_unplayable(BotBuilder::Field& field, bool after_fault);
  bool admit_if_prepared(const BotSpec& spec, BotBuilder::Field& field, const Hooks& hooks);
  bool note_not_understood(BotBuilder::Field& field);
  bool drop_removed(BotBuilder::Field& field);

  Config config_;
  fs::path database_;
  const BotBuilder& builder_;
  TournamentPaths paths_;
  int most_players_;  // This is the largest table of the scenarios that the ladder began with.
  std::string config_stamp_seen_;
  std::string config_stamp_loaded_;
  std::map<std::string, Watched> watched_;
  Clock::time_point next_stamp_check_;
  std::set<std::string> builds_of_field_;  // as of the last let_go_of_old_builds()
  bool may_hold_old_builds_ = true;
};

}  // namespace snakeladder
