#include "runner/stored/events.hpp"

#include "runner/base/strings.hpp"
#include "runner/stored/identity.hpp"
#include "storage/editor.hpp"

namespace snakeladder {
namespace {

// One bot in one state of the registry.
struct BotState {
  BotRecord record;
  const Entrant* last_version = nullptr;

  bool plays() const {
    return last_version != nullptr && last_version->listed && record.disqualified.empty();
  }
  std::string version() const { return last_version != nullptr ? last_version->version : ""; }
};

std::vector<BotState> states_in(const Registry& registry) {
  const std::vector<const Entrant*> last_versions = last_versions_in(registry);
  std::vector<BotState> states;
  for (const BotRecord& bot : registry.bots) {
    states.push_back({bot, last_versions[index(bot.id)]});
  }
  return states;
}

void add_events_of(EntrantId entrant, const BotState& before, const BotState& now,
                   std::vector<BotEvent>& events) {
  const auto add = [&](EventKind kind, std::string detail) {
    events.push_back({0, entrant, now.version(), kind, std::move(detail)});
  };
  if (!before.record.name.empty() && before.record.name != now.record.name) {
    add(EventKind::renamed, "was " + before.record.name);
  }
  if (!now.record.disqualified.empty() && before.record.disqualified.empty()) {
    add(EventKind::disqualified, now.record.disqualified);
  }
  if (now.plays() && before.last_version == nullptr) {
    add(EventKind::joined, "");
  } else if (now.plays() && before.version() != now.version()) {
    add(EventKind::new_version, "in place of " + before.version());
  } else if (now.plays() && !before.plays()) {
    add(EventKind::back, "");
  } else if (before.record.listed && !now.record.listed) {
    add(EventKind::left, "");
  }
  // A restart tries the same files again, and their log may differ. That is no news.
  const BuildFailure& failure = now.record.failure;
  const BuildFailure& known = before.record.failure;
  if (!failure.cause.empty() && failure != known &&
      (failure.version.empty() || failure.version != known.version)) {
    events.push_back({0, entrant, failure.version, EventKind::build_failed, failure.cause});
  }
}

}  // namespace

std::vector<BotEvent> events_between(const Registry& before, const Registry& after) {
  std::vector<BotState> earlier = states_in(before);
  earlier.resize(after.bots.size());
  const std::vector<BotState> now = states_in(after);
  // An event can be stored only with an entrant, and any of the bot's will do.
  std::map<BotId, EntrantId> entrant_of;
  for (const Entrant& entrant : after.entrants) {
    entrant_of.try_emplace(entrant.bot, entrant.id);
  }
  std::vector<BotEvent> events;
  for (const auto& [bot, entrant] : entrant_of) {
    add_events_of(entrant, earlier[index(bot)], now[index(bot)], events);
  }
  return events;
}

void noting_events(Database& database, const std::function<void()>& work) {
  const Registry before = database.registry();
  work();
  std::vector<BotEvent> events = events_between(before, database.registry());
  for (BotEvent& event : events) {
    event.time_ms = milliseconds_since_1970();
  }
  Editor(database).add_events(events);
}

}  // namespace snakeladder
