#include <gtest/gtest.h>

#include "runner/bots/versions.hpp"

namespace snakeladder {
namespace {

// Has a config's folder with a store in it. No bot here is ever built or started.
class BotsInStore : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  void write(const fs::path& path, std::string_view text) const {
    fs::create_directories((config.folder / path).parent_path());
    write_file_whole(config.folder / path, text);
  }

  static BotSpec bot(const std::string& name, const std::string& was = "") {
    return {.name = name, .command = {"python3", "bot.py"}, .dir = name, .was = was};
  }

  TournamentPaths paths() const { return {config, config.folder / "results.db"}; }
  std::string current(const BotSpec& spec) const {
    return VersionFinder(store, paths()).current(spec);
  }
  std::string stored(std::string_view word) const {
    return VersionFinder(store, paths()).stored(word);
  }
  Words history(std::string_view name) const { return VersionFinder(store, paths()).history(name); }

  // Gives the bot this code, and stores that as the latest version to have played.
  std::string play(const BotSpec& spec, std::string_view code) const {
    write(fs::path(spec.name) / "bot.py", code);
    // A store cannot be pruned while the object that froze a bot in it lives.
    std::string version = BotStore(config.store()).freeze(spec, paths(), {}).version();
    store.record(spec.name, version);
    return version;
  }

  Words files_of(const BotSpec& spec) const {
    Words keys;
    for (const auto& [key, content] : Inventory(spec, paths()).manifest().files) {
      keys.push_back(key);
    }
    return keys;
  }

  Words prune(std::size_t keep, const std::set<std::string>& needed = {}) const {
    return store.prune(keep, needed, false).versions;
  }

  TemporaryFolder folder{fs::temp_directory_path(), "snakeladder-store-test-"};
  Config config{.folder = fs::canonical(folder.path())};
  BotStore store{config.store()};
};

TEST_F(BotsInStore, AVersionDependsOnContentsAndOptionsButNotOnNamesOrFolders) {
  write("ann/bot.py", "one");
  write("ben/bot.py", "one");
  const std::string version = current(bot("ann"));
  EXPECT_EQ(current(bot("ben")), version);

  BotSpec kept = bot("ann");
  kept.options.keep_alive = true;
  EXPECT_NE(current(kept), version);
  write("ben/bot.py", "two");
  EXPECT_NE(current(bot("ben")), version);
  fs::permissions(config.folder / "ann/bot.py", fs::perms::owner_exec, fs::perm_options::add);
  EXPECT_NE(current(bot("ann")), version);
}

TEST_F(BotsInStore, NoVersionReadsAsANumber) {
  for (int text = 0; text < 5000; ++text) {
    const std::string version = version_of_text(std::to_string(text));
    ASSERT_EQ(version.size(), 12);
    ASSERT_NE(version.find_first_not_of("0123456789e"), std::string::npos) << version;
  }
}

TEST_F(BotsInStore, AManifestKeepsNamesThatAreNotUtf8) {
  const Manifest manifest{.command = {{"caf\xe9"}}, .files = {{"files/\xff", "link \xc3"}}};
  const Manifest read = Manifest::from_text(manifest.to_text());
  EXPECT_EQ(read.command, manifest.command);
  EXPECT_EQ(read.files, manifest.files);
  EXPECT_THROW(Manifest::from_text("{}"), BrokenBot);
}

TEST_F(BotsInStore, AnInventoryLeavesOutWhatIsNotTheBotsOwn) {
  for (const char* file : {"bot.py", "lib/a.py", "lib/a.log", ".git/HEAD", "bot.py~", "ben/bot.py",
                           "results.db-wal"}) {
    write(file, "text");
  }
  fs::create_directory_symlink("ben", config.folder / "link");
  store.make();
  BotSpec all = bot(".");
  all.ignore = {"*.log"};
  config.bots = {all, bot("ben")};
  EXPECT_EQ(files_of(all), (Words{"files/bot.py", "files/lib", "files/lib/a.py", "files/link"}));
}

TEST_F(BotsInStore, ABotWithoutADirHasTheFilesThatItsCommandNames) {
  for (const char* file : {"code/bot.py", "code/other.py", "data/weights"}) {
    write(file, "text");
  }
  const BotSpec spec{.name = "ann", .command = {"python3", "code/bot.py", "--model=data/weights"}};
  EXPECT_EQ(files_of(spec), (Words{"named/0/bot.py", "named/1/weights"}));
}

TEST_F(BotsInStore, PrevIsTheLatestVersionOtherThanTheCurrentOne) {
  config.bots = {bot("ann")};
  const std::string first = play(bot("ann"), "one");
  EXPECT_THROW(stored("ann@prev"), BrokenBot);
  const std::string second = play(bot("ann"), "two");
  EXPECT_EQ(stored("ann@prev"), first);
  write("ann/bot.py", "three");
  EXPECT_EQ(stored("ann@prev"), second);
  play(bot("ann"), "one");
  EXPECT_EQ(history("ann"), (Words{second, first}));
  EXPECT_EQ(store.difference(first, second), "bot.py changed");
}

TEST_F(BotsInStore, TheFirstDigitsOfAVersionMustNameOnlyOne) {
  store.record("ann", "abc111111111");
  store.record("ann", "abd222222222");
  EXPECT_EQ(stored("ann@ABD"), "abd222222222");
  for (const char* word : {"ann@ab", "ann@f", "ann@", "ben@abc"}) {
    EXPECT_THROW(stored(word), BrokenBot) << word;
  }
}

TEST_F(BotsInStore, AHistoryGoesOnThroughTwoRenames) {
  const std::string first = play(bot("ann"), "one");
  config.bots = {bot("ben", "ann")};
  store.take_over_history("ben", history("ben"), Words{"ann"});
  const std::string second = play(config.bots.front(), "two");
  config.bots = {bot("cat", "ann")};
  const std::string third = play(config.bots.front(), "three");
  EXPECT_EQ(history("cat"), (Words{first, second, third}));
  EXPECT_EQ(stored("cat@prev"), second);
  EXPECT_EQ(stored("ann@prev"), second);
}

TEST_F(BotsInStore, ANameMeansTheBotThatTheConfigFindsByIt) {
  config.bots = {bot("ben", "ann"), bot("ann")};
  config.bots.front().submission = "upload";
  const std::string anns = play(bot("ann"), "one");
  const std::string bens = play(bot("ben"), "two");
  EXPECT_EQ(history("ann"), Words{anns});
  EXPECT_EQ(stored("upload@" + bens.substr(0, 6)), bens);
}

TEST_F(BotsInStore, PruningKeepsTheLatestAndTheNeededAndMarksTheGap) {
  config.bots = {bot("ann")};
  Words versions;
  for (const char* code : {"one", "two", "three", "four"}) {
    versions.push_back(play(bot("ann"), code));
  }
  EXPECT_EQ(prune(1, {versions[1]}), (Words{versions[0], versions[2]}));
  EXPECT_EQ(history("ann"), (Words{versions[1], std::string(BotStore::gap), versions[3]}));
  EXPECT_TRUE(store.find(versions[1]));
  EXPECT_FALSE(fs::exists(store.folder_of(versions[2])));
  EXPECT_THROW(stored("ann@prev"), BrokenBot);
}

TEST_F(BotsInStore, PruningKeepsTheBuildOfAVariant) {
  const std::string build = play(bot("ann"), "one");
  const Variant variant{build, {.keep_alive = true}};
  const std::string version = variant.version(std::nullopt);
  store.save_variant({.version = version, .build = build, .options = variant.options});
  store.record("ann", version);
  EXPECT_EQ(prune(1), Words{build});
  EXPECT_TRUE(store.find(build));
  EXPECT_EQ(store.variant(version).options, variant.options);
}

TEST_F(BotsInStore, OnlyTheBuildsThatAreHeldEscapePruning) {
  const std::string held = play(bot("ann"), "one");
  const std::string other = play(bot("ann"), "two");
  store.hold(held);
  store.hold(other);
  EXPECT_EQ(prune(0), Words());
  store.let_go_of_all_but({held});
  EXPECT_EQ(prune(0), Words{other});
  EXPECT_TRUE(store.find(held));
}

TEST_F(BotsInStore, ADamagedCopyIsFrozenAgain) {
  const std::string version = play(bot("ann"), "one");
  const fs::path copy = store.folder_of(version) / "files/bot.py";
  write_file_whole(copy, "");
  EXPECT_EQ(store.files_of(version).damaged_file(), copy.string());
  play(bot("ann"), "one");
  EXPECT_EQ(read_if_present(copy.c_str()), "one");
}

}  // namespace
}  // namespace snakeladder
