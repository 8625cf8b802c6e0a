#include "runner/stored/identity.hpp"

#include <gtest/gtest.h>

#include "runner/stored/entrant_names.hpp"

namespace snakeladder {
namespace {

// Each pair is a name and a version. The last version of each name is listed.
Registry registry_of(const std::vector<std::pair<std::string, std::string>>& versions) {
  Registry registry;
  for (const auto& [name, version] : versions) {
    registry = identify(registry, std::array{BotClaim{name}});
    BotRecord& bot = *std::ranges::find(registry.bots, name, &BotRecord::name);
    bot.listed = true;
    for (Entrant& earlier : registry.entrants) {
      earlier.listed = earlier.listed && earlier.bot != bot.id;
    }
    const std::int64_t id = std::ssize(registry.entrants);
    registry.entrants.push_back({EntrantId{id}, name, version, true, id});
    registry.entrants.back().bot = bot.id;
  }
  return registry;
}

Registry after(const Registry& registry, const std::vector<BotClaim>& claims) {
  return identify(registry, claims);
}

TEST(Identity, ARenameKeepsTheIdAndAnyEarlierNameFindsTheBot) {
  Registry registry = registry_of({{"a", "1"}, {"other", "2"}});
  registry = after(after(registry, {{"b", "a"}}), {{"c", "a"}});
  ASSERT_EQ(registry.bots.size(), 2);
  EXPECT_EQ(registry.entrants[0].name, "c");
  EXPECT_EQ(registry.entrants[0].bot, BotId{0});
  for (const char* name : {"a", "b", "c"}) {
    EXPECT_EQ(entrants_named(registry, name, ""), std::vector{EntrantId{0}}) << name;
  }
}

TEST(Identity, ALateWasJoinsTwoBotsAndTheirCommonVersion) {
  const Registry registry = after(registry_of({{"a", "1"}, {"z", "2"}, {"z", "1"}}), {{"z", "a"}});
  EXPECT_EQ(registry.bots[1].name, "");
  EXPECT_EQ(registry.entrants[2].same_as, EntrantId{0});
  EXPECT_EQ(entrants_named(registry, "z", ""), (std::vector{EntrantId{0}, EntrantId{1}}));
}

TEST(Identity, ANameThatIsTakenAgainMeansItsNewOwner) {
  Registry registry = after(registry_of({{"a", "1"}, {"x", "2"}}), {{"b", "a"}});
  registry = after(after(registry, {{"b"}, {"a", "x"}}), {{"e", "a"}});
  EXPECT_EQ(registry.entrants[0].name, "b");
  EXPECT_EQ(registry.entrants[1].name, "e");
}

TEST(Identity, ADisqualificationCoversAllVersionsUntilAClaimLiftsIt) {
  const Registry ruled = after(registry_of({{"a", "1"}, {"a", "2"}}),
                               {{.name = "b", .was = "a", .disqualified = "x"}});
  EXPECT_EQ(ruled.entrants[0].disqualified + ruled.entrants[1].disqualified, "xx");
  EXPECT_EQ(after(ruled, {{"b"}}).entrants[0].disqualified, "x");
  EXPECT_EQ(after(ruled, {{.name = "b", .disqualified = ""}}).entrants[0].disqualified, "");
}

}  // namespace
}  // namespace snakeladder
