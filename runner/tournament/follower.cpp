#include "runner/tournament/follower.hpp"

#include "runner/text/console.hpp"
#include "runner/text/strings.hpp"
#include "runner/tournament/terms.hpp"

namespace snakeladder {

Follower::Follower(Config config, fs::path database, const Workshop& workshop)
    : config_(std::move(config)),
      database_(std::move(database)),
      workshop_(workshop),
      premises_(workshop.premises()) {
  for (const BotSpec& spec : config_.bots) {
    Watched& watched = watched_[spec.name];
    watched.seen = watched.tried = state_of(spec);
  }
}

Follower::State Follower::state_of(const BotSpec& spec) const {
  try {
    return {spec, Inventory(spec, premises_).fingerprint()};
  } catch (const std::exception& error) {
    return {spec, error.what()};
  }
}

// A change counts once two looks in a row have seen it, so a file is not taken half saved.
void Follower::reload_config() {
  std::error_code error;
  const std::string stamp =
      fmt::format("{} {}", fs::last_write_time(config_.file, error).time_since_epoch().count(),
                  fs::file_size(config_.file, error));
  if (std::exchange(config_seen_, stamp) != stamp || std::exchange(config_tried_, stamp) == stamp) {
    return;
  }
  try {
    Config fresh = load_config(config_.file, Need::full_table);
    if (const std::string conflict = Terms::of(fresh).conflict_with(Terms::of(config_));
        !conflict.empty()) {
      refuse("{}: a locked key differs from the matches in {}: {}", config_.file.string(),
             database_.string(), conflict);
    }
    if (fresh.rank_by != config_.rank_by ||
        fresh.match.limits.sandbox != config_.match.limits.sandbox) {
      say("warning: a change to rank_by or sandbox takes effect when the ladder is next started");
    }
    config_ = std::move(fresh);
    premises_ = Premises(config_, database_);
  } catch (const std::invalid_argument& fault) {
    say("warning: {}; playing on with the config as it was", fault.what());
  }
}

bool Follower::follow(const BotSpec& spec, std::vector<Contestant>& field) {
  using namespace std::chrono_literals;
  Watched& watched = watched_[spec.name];
  if (!watched.preparing.valid()) {
    const State state = state_of(spec);
    if (std::exchange(watched.seen, state) != state || watched.tried == state) {
      return false;
    }
    watched.preparing = std::async(std::launch::async, [this, spec, premises = premises_] {
      return workshop_.prepare(spec, premises);
    });
    watched.tried = state;
  }
  if (watched.preparing.wait_for(10ms) != std::future_status::ready) {
    return false;
  }
  const auto playing = std::ranges::find(field, spec.name, &Contestant::name);
  try {
    Contestant fresh = watched.preparing.get();
    workshop_.announce(fresh);
    if (playing == field.end()) {
      say("{} joins the ladder", spec.name);
      field.push_back(std::move(fresh));
      return true;
    }
    return std::exchange(*playing, fresh).version != fresh.version;
  } catch (const std::exception& error) {
    say("warning: {} cannot play as it is now{}: {}", spec.name,
        playing != field.end() ? ", so its last version plays on" : "", error.what());
    return false;
  }
}

bool Follower::update(Workshop::Field& entered) {
  std::vector<Contestant>& field = entered.ready;
  reload_config();
  bool changed = false;
  for (const BotSpec& spec : config_.bots) {
    changed = follow(spec, field) || changed;
  }
  // A bot leaves only if a table can be filled without it, which a build may yet see to.
  for (auto bot = field.begin(); bot != field.end() && std::ssize(field) > config_.players;) {
    if (config_.find_bot(bot->name) != nullptr) {
      ++bot;
      continue;
    }
    say("{} leaves the ladder; its results stay", bot->name);
    watched_[bot->name].tried = {};
    bot = field.erase(bot);
    changed = true;
  }
  const auto has_joined_or_left = [&](const auto& broken) {
    return config_.find_bot(broken.first) == nullptr ||
           std::ranges::count(field, broken.first, &Contestant::name) != 0;
  };
  return std::erase_if(entered.broken, has_joined_or_left) > 0 || changed;
}

}  // namespace snakeladder
