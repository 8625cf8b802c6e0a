#include <gtest/gtest.h>

#include "runner/base/files.hpp"
#include "runner/submissions/fingerprint.hpp"
#include "runner/submissions/recipe.hpp"
#include "runner/submissions/upload_name.hpp"

namespace snakeladder {
namespace {

// Returns "BUILD; COMMAND" for a submission of these files, or why it is not understood.
std::string recipe_of_files(const std::map<std::string, std::string>& files) {
  const TemporaryFolder folder(fs::temp_directory_path(), "recipe-test-");
  for (const auto& [name, text] : files) {
    write_file_whole(folder.path() / name, text);
  }
  try {
    const Project project(folder.path());
    require_no_downloads(project);
    const Recipe recipe = recipe_for(project);
    return recipe.build + "; " + recipe.command;
  } catch (const NotUnderstood& why) {
    return why.what();
  }
}

constexpr const char* java_main = "class Any { public static void main(String[] words) {} }";

TEST(UploadName, KnowsTheAuthorAndTheFileOnEachSite) {
  for (const char* name : {"al_LATE_123_45678_Bot-1.java", "al_31_assignsubmission_file_Bot.java",
                           "Snake_al_attempt_2026-01-31-23-59-00_Bot.java",
                           "12-34 - al - Jan 31, 2026 1159 PM - Bot.java"}) {
    const UploadName upload = parse_upload_name(name, true);
    EXPECT_TRUE(upload.is_from_site) << name;
    EXPECT_EQ(upload.author, "al") << name;
    EXPECT_EQ(upload.file, "Bot.java") << name;
  }
}

TEST(UploadName, SortsAttemptsByTheirDates) {
  std::string before;
  for (const std::string date :
       {"Dec 31, 2025 1159 PM", "Feb 9, 2026 1205 AM", "Feb 9, 2026 115 AM", "Feb 9, 2026 2:00 AM",
        "Feb 9, 2026 1105AM", "Feb 9, 2026 1200 PM", "Feb 9, 2026 130 PM", "Feb 10, 2026 100 AM",
        "April 1, 2026 100 AM", "Sept 1, 2026 100 AM", "Oct 1, 2026 100 AM"}) {
    const std::string attempt = parse_upload_name("12-34 - al - " + date, false).attempt;
    EXPECT_LT(before, attempt) << date;
    before = attempt;
  }
}

TEST(UploadName, IgnoresWhatBrowsersAndGitHubAdd) {
  const UploadName upload = parse_upload_name("viper-main (2).zip", true);
  EXPECT_EQ(upload.key, "viper");
  EXPECT_EQ(name_of_submission("viper.tar.gz", upload).key, "viper");
}

TEST(UploadName, TellsNamesThatOnlyLookLikeCanvas) {
  EXPECT_EQ(keys_of_look_alikes({"cs_101_2026_al", "cs_101_2026_bo"}).size(), 1U);
  EXPECT_TRUE(keys_of_look_alikes({"al_101_2026_a.py", "al_101_2027_b.py"}).empty());
}

TEST(Fingerprint, TellsANewUploadFromTheUsersEdits) {
  BotSpec bot{.name = "al", .command = {"./bot", "a b"}, .dir = "in/al", .build = "make"};
  bot.fingerprint = fingerprint_of("0123456789", "in/al", {"./bot 'a b'", "make"});
  EXPECT_TRUE(is_made_of(bot, "0123456789"));
  EXPECT_FALSE(is_made_of(bot, "9876543210"));
  EXPECT_FALSE(has_edited_dir(bot) || has_edited_recipe(bot));
  bot.dir = "in/al/v2";
  EXPECT_TRUE(has_edited_dir(bot));
  EXPECT_FALSE(has_edited_recipe(bot));
  bot.build = "make fast";
  EXPECT_TRUE(has_edited_recipe(bot));
}

TEST(Fingerprint, ForgetsThatAnUploadWasReplacedOnceItIsPutBack) {
  BotSpec bot{.name = "al", .fingerprint = "bbbbbbbb", .replaced = "aaaaaaaa"};
  EXPECT_TRUE(has_replaced(bot, "aaaaaaaa11"));
  bot.replaced = replaced_after(bot, "cccccccc11", {"aaaaaaaa11", "dddddddd11"});
  EXPECT_EQ(bot.replaced, "bbbbbbbb cccccccc");
}

TEST(Recipe, FollowsAMakefile) {
  const auto recipe = [](const char* makefile) {
    return recipe_of_files({{"Makefile", makefile}, {"a.c", "int main() {}"}});
  };
  EXPECT_EQ(recipe("all: v\nv: a.c\n\tcc -o $@ a.c\n"), "make; ./v");
  EXPECT_EQ(recipe("all: v test\nv: a.c\n\tcc -o v a.c\ntest:\n\t./v\n"), "make v; ./v");
  EXPECT_EQ(recipe("v: v.o\nrun: v\n\t@./v fast\n"), "make v; ./v fast");
  EXPECT_EQ(recipe("all: p q\np q: a.c\n\tcc -o $@ a.c\n"),
            "its Makefile makes several programs, such as p and q");
}

TEST(Recipe, NamesThePackagesThatAnXmlManifestNeeds) {
  const char* pom = R"(<project xmlns="http://maven.apache.org/POM/4.0.0"><dependencies>
      <!-- <dependency><artifactId>old</artifactId></dependency> -->
      <dependency><artifactId>mockito</artifactId><scope> test </scope></dependency>
      <dependency ><artifactId> gson </artifactId>
        <exclusions><exclusion><artifactId>junit</artifactId></exclusion></exclusions>
      </dependency></dependencies></project>)";
  EXPECT_TRUE(recipe_of_files({{"pom.xml", pom}}).ends_with("have: gson (in pom.xml)"));
  const char* project = "<Project><PackageReference Version='1' Include='Some.Json'/></Project>";
  EXPECT_TRUE(recipe_of_files({{"a.csproj", project}}).ends_with("have: Some.Json (in a.csproj)"));
}

TEST(Recipe, StartsInTheMainClassThatAManifestNames) {
  const std::map<std::string, std::string> manifests{
      {"pom.xml",
       "<p><!-- <mainClass>Asp</mainClass> --><exec.mainClass>\nViper</exec.mainClass></p>"},
      {"build.gradle", "application { mainClass.set('Viper') }"}};
  for (const auto& manifest : manifests) {
    const std::string recipe =
        recipe_of_files({manifest, {"Asp.java", java_main}, {"Viper.java", java_main}});
    EXPECT_TRUE(recipe.ends_with(" Viper")) << recipe;
  }
}

}  // namespace
}  // namespace snakeladder
