#include "runner/tournament/config_watcher.hpp"

#include <set>

#include "runner/base/console.hpp"
#include "runner/base/hash.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/renames.hpp"
#include "runner/bots/versions.hpp"
#include "runner/stored/settings.hpp"
#include "runner/tournament/last_good.hpp"

namespace snakeladder {

ConfigWatcher::ConfigWatcher(Config config, fs::path database, const BotBuilder& builder)
    : config_(std::move(config)),
      database_(std::move(database)),
      builder_(builder),
      paths_(builder.paths()),
      most_players_(config_.most_players()) {
  builder.await_new_versions();
  const Progress progress("looking at the bots' files");
  for (const BotSpec& spec : config_.bots) {
    Watched& watched = watched_[spec.name];
    look_at(spec, watched);
    watched.last_prepared = watched.last_seen;
  }
}

std::string ConfigWatcher::outside_files_of(const State& state) const {
  const BotSpec& spec = state.spec;
  std::string found =
      state.read.empty() ? "" : std::to_string(builder_.watch_of(state.read).fingerprint());
  for (const std::string& path : state.read) {
    std::error_code error;
    found += fs::exists(paths_.folder / path, error) ? 'y' : 'n';
  }
  if (!spec.command.empty() && spec.command.front().find('/') == std::string::npos) {
    found += find_program(spec.command.front()) ? 'y' : 'n';
  }
  return found;
}

bool ConfigWatcher::look_at(const BotSpec& spec, Watched& watched) const {
  const Clock::time_point start = Clock::now();
  State state{spec};
  bool has_stamps = false;
  try {
    state.read = VersionFinder(builder_.store(), paths_).read_paths(spec);
    Inventory inventory(spec, paths_);
    state.own_files = hash_of_text(inventory.fingerprint());
    watched.stamps = inventory.take_stamps();
    has_stamps = true;
  } catch (const std::exception& error) {
    state.own_files = error.what();
  }
  // The next step may wait for a worker that reads large files, so it is left out of the cost.
  const Duration cost = Clock::now() - start;
  state.outside_files = outside_files_of(state);
  const bool same = watched.last_seen == state;
  watched.last_seen = std::move(state);
  watched.stamps_suffice = has_stamps && watched.stamps.are_old_enough();
  // Looking takes a hundredth of the time at most, or a tenth while the bot is changing.
  watched.next_look = Clock::now() + cost * (same ? 100 : 9);
  return same;
}

// This may read large files, so it asks only after a match has failed, or of a bot that has lost
// files.
std::set<std::string> ConfigWatcher::with_changed_read_files(std::span<const Contestant> bots,
                                                             bool after_fault) {
  std::set<std::string> names;
  for (const Contestant& bot : bots) {
    if (!bot.needed || !bot.needed->require_read_files ||
        (!after_fault && !watched_[bot.name].has_lost_files)) {
      continue;
    }
    try {
      bot.needed->require_read_files();
    } catch (const ReadFilesChanged&) {
      names.insert(bot.name);
    }
  }
  return names;
}

bool ConfigWatcher::set_aside_unplayable(BotBuilder::Field& field, bool after_fault) {
  if (!after_fault && Clock::now() < next_stamp_check_) {
    return false;
  }
  const std::set<std::string> outdated = with_changed_read_files(field.ready, after_fault);
  const Duration start = own_processor_time();
  for (auto& [name, watched] : watched_) {
    watched.stamps_suffice = watched.stamps_suffice && watched.stamps.still_hold() &&
                             outside_files_of(watched.last_seen) == watched.last_seen.outside_files;
  }
  const std::size_t playing = field.ready.size();
  for (auto bot = field.ready.begin(); bot != field.ready.end();) {
    auto lost = bot->needed ? bot->needed->look_at_roots().missing : std::nullopt;
    if (bot->needed && !lost && after_fault) {
      lost = bot->needed->damaged_file();
    }
    const bool cannot_play = lost || outdated.contains(bot->name);
    Watched& watched = watched_[bot->name];
    // Such a bot is prepared again once, which mends a frozen copy.
    if (cannot_play && !watched.has_lost_files) {
      watched.last_prepared = {};
    }
    watched.has_lost_files = cannot_play;
    if (cannot_play && std::ssize(field.ready) > most_players_) {
      if (lost) {
        say("warning: {} is set aside until it has {} again", bot->name, *lost);
      } else {
        say("{} is set aside until its read files make a new version", bot->name);
      }
      field.set_aside.push_back(std::move(*bot));
      bot = field.ready.erase(bot);
    } else {
      ++bot;
    }
  }
  // This keeps the checks to under a hundredth of a core.
  next_stamp_check_ = Clock::now() + 150 * (own_processor_time() - start);
  return field.ready.size() != playing;
}

bool ConfigWatcher::reload_config(const Hooks& hooks) {
  std::error_code error;
  const std::string stamp =
      fmt::format("{} {}", fs::last_write_time(config_.file, error).time_since_epoch().count(),
                  fs::file_size(config_.file, error));
  const bool still_changing = stamp != config_stamp_seen_;
  config_stamp_seen_ = stamp;
  if (still_changing || stamp == config_stamp_loaded_) {
    return false;
  }
  config_stamp_loaded_ = stamp;
  try {
    Config fresh = load_config(config_.file, Need::full_table);
    fresh.seed = fresh.gives_seed ? fresh.seed : config_.seed;
    if (const std::string conflict =
            TournamentSettings::of(fresh).conflict_with(TournamentSettings::of(config_));
        !conflict.empty()) {
      refuse("{}: a locked key differs from the matches in {}: {}", config_.file.string(),
             database_.string(), conflict);
    }
    if (fresh.rank_by != config_.rank_by || fresh.scenarios() != config_.scenarios() ||
        fresh.match.keep_logs != config_.match.keep_logs ||
        fresh.match.limits.sandbox != config_.match.limits.sandbox) {
      say("warning: a change to rank_by, sandbox, keep_logs or the scenarios takes effect when the "
          "ladder is next started");
    }
    hooks.take_config(fresh);
    config_ = std::move(fresh);
    paths_ = TournamentPaths(config_, database_);
    follow_renames(paths_);
    return true;
  } catch (const std::invalid_argument& fault) {
    say("warning: {}; playing on with the config as it was", fault.what());
    return false;
  }
}

void ConfigWatcher::give_up_outdated_builds(const Config& latest) {
  const auto is_outdated = [&](const std::string& name, Watched& watched) {
    const auto spec = std::ranges::find(latest.bots, name, &BotSpec::name);
    if (spec == latest.bots.end()) {
      return true;
    }
    const bool has_stopped_changing = look_at(*spec, watched);
    return has_stopped_changing && (watched.last_seen.spec != watched.last_prepared.spec ||
                                    watched.last_seen.own_files != watched.last_prepared.own_files);
  };
  for (const std::string& name : builder_.builds_under_way()) {
    const auto found = watched_.find(name);
    if (found != watched_.end() && Clock::now() >= found->second.next_look &&
        is_outdated(name, found->second)) {
      say("the build of {} is given up, since the bot has changed", name);
      builder_.give_up_build(name);
      prepare_again(name);
    }
  }
}

// A build keeps its place until its outcome has been taken, so that its fix can have that place.
bool ConfigWatcher::has_room_for_a_build() {
  const auto is_building = [&](const BotSpec& spec) {
    return !spec.build.empty() && watched_[spec.name].preparing.valid();
  };
  return std::ranges::count_if(config_.bots, is_building) < most_builds_at_once;
}

void ConfigWatcher::prepare_if_changed(const BotSpec& spec, Watched& watched) {
  const bool at_rest = watched.stamps_suffice && watched.last_prepared == watched.last_seen;
  // `add` replaces a bot's files and its command together, so new files wait for the config.
  const bool config_is_changing = config_stamp_seen_ != config_stamp_loaded_;
  if (watched.preparing.valid() || at_rest || config_is_changing ||
      Clock::now() < watched.next_look) {
    return;
  }
  const bool has_stopped_changing = look_at(spec, watched);
  if (has_stopped_changing && watched.last_prepared != watched.last_seen &&
      (spec.build.empty() || has_room_for_a_build())) {
    watched.preparing = std::async(
        std::launch::async, [this, spec, paths = paths_] { return builder_.prepare(spec, paths); });
    watched.last_prepared = watched.last_seen;
  }
}

bool ConfigWatcher::admit_if_prepared(const BotSpec& spec, BotBuilder::Field& field,
                                      const Hooks& hooks) {
  using namespace std::chrono_literals;
  Watched& watched = watched_[spec.name];
  if (!watched.preparing.valid() || watched.preparing.wait_for(10ms) != std::future_status::ready) {
    return false;
  }
  try {
    Contestant fresh = watched.preparing.get();
    hooks.admit(fresh);
    watched.has_lost_files = false;
    builder_.announce(fresh);
    const bool was_broken = field.broken.erase(spec.name) > 0;
    const auto playing = std::ranges::find(field.ready, spec.name, &Contestant::name);
    if (playing == field.ready.end()) {
      say("{} joins the ladder", spec.name);
      field.ready.push_back(std::move(fresh));
      return true;
    }
    const bool is_other_version = playing->version != fresh.version;
    *playing = std::move(fresh);
    return is_other_version || was_broken;
  } catch (const BuildGivenUp&) {
    watched.next_look = {};
    prepare_if_changed(spec, watched);
    return false;
  } catch (const BrokenBot& error) {
    // A failure of files that have been replaced meanwhile is no news.
    look_at(spec, watched);
    if (watched.last_seen != watched.last_prepared) {
      prepare_again(spec.name);
      return false;
    }
    field.broken[spec.name] = {error.what(),
                               VersionFinder(builder_.store(), paths_).current_if_whole(spec)};
    warn_of_broken(spec.name, field, fate_of_broken);
    return true;
  } catch (const std::exception& error) {
    // This fault is the host's or the database's, such as a full disk, so the team is not marked.
    say("warning: {} cannot be entered now, and is tried again in a minute: {}", spec.name,
        error.what());
    prepare_again(spec.name);
    watched.next_look = Clock::now() + 1min;
    return false;
  }
}

bool ConfigWatcher::note_not_understood(BotBuilder::Field& field) {
  bool changed = false;
  for (const auto& [name, failure] : not_understood_in(config_)) {
    if (field.broken[name] != failure) {
      field.broken[name] = failure;
      warn_of_broken(name, field, fate_of_broken);
      prepare_again(name);
      changed = true;
    }
  }
  return changed;
}

// The builds of the field before this one stay held too, since their matches may still be in play.
void ConfigWatcher::let_go_of_old_builds(const BotBuilder::Field& field) {
  // A build that is under way, or waits to be admitted, must stay held as well.
  const auto is_preparing = [&](const BotSpec& spec) {
    return watched_[spec.name].preparing.valid();
  };
  if (!may_hold_old_builds_ || std::ranges::any_of(config_.bots, is_preparing)) {
    return;
  }
  std::set<std::string> held = std::exchange(builds_of_field_, {});
  for (const std::vector<Contestant>* bots : {&field.ready, &field.set_aside}) {
    for (const Contestant& bot : *bots) {
      builds_of_field_.insert(bot.build);
      held.insert(bot.build);
    }
  }
  builder_.store().let_go_of_all_but(held);
  may_hold_old_builds_ = false;
}

bool ConfigWatcher::drop_removed(BotBuilder::Field& field) {
  std::set<std::string> wanted;
  for (const BotSpec& spec : config_.all_bots()) {
    if (spec.disqualified.empty()) {
      wanted.insert(spec.name);
    }
  }
  bool changed = false;
  // A bot that is needed to fill a table stays until another has joined.
  for (auto bot = field.ready.begin();
       bot != field.ready.end() && std::ssize(field.ready) > most_players_;) {
    if (wanted.contains(bot->name)) {
      ++bot;
      continue;
    }
    const BotSpec* spec = config_.find_bot(bot->name);
    say("{} leaves the ladder; {}", bot->name,
        spec != nullptr && !spec->disqualified.empty() ? "it is disqualified" : "its results stay");
    bot = field.ready.erase(bot);
    changed = true;
  }
  for (const auto& [name, watched] : watched_) {
    if (!wanted.contains(name)) {
      prepare_again(name);
    }
  }
  const auto has_joined_or_left = [&](const Contestant& bot) {
    return !wanted.contains(bot.name) || field.find(bot.name) != nullptr;
  };
  const std::size_t gone =
      std::erase_if(field.broken, [&](const auto& bot) { return !wanted.contains(bot.first); }) +
      std::erase_if(field.set_aside, has_joined_or_left);
  return gone > 0 || changed;
}

bool ConfigWatcher::update(BotBuilder::Field& field, const Hooks& hooks, bool after_fault) {
  const std::vector<BotSpec> sidelined = config_.sidelined;
  const bool reloaded = reload_config(hooks);
  bool changed = sidelined != config_.sidelined;
  changed |= reloaded && note_not_understood(field);
  changed |= set_aside_unplayable(field, after_fault);
  give_up_outdated_builds(config_);
  for (const BotSpec& spec : config_.bots) {
    Watched& watched = watched_[spec.name];
    if (reloaded) {
      // A bot with a dir is looked at again, since another's dir may have come or gone inside it.
      watched.stamps_suffice =
          watched.stamps_suffice && !spec.dir && watched.last_seen.spec == spec;
      watched.next_look = {};
    }
    prepare_if_changed(spec, watched);
    changed |= admit_if_prepared(spec, field, hooks);
  }
  if (reloaded || changed) {
    changed |= drop_removed(field);
  }
  may_hold_old_builds_ = may_hold_old_builds_ || changed;
  let_go_of_old_builds(field);
  return changed;
}

}  // namespace snakeladder
