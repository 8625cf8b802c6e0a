#include <gtest/gtest.h>

#include "runner/base/files.hpp"
#include "runner/bots/build_log.hpp"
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

TEST(UploadName, UndoesOnlyWhatCanvasAddsToAFileName) {
  const std::map<std::string, std::string> files{
      {"Bot-0b7c2f6e-1d34-4a8b-9c55-3e2f7a61d9c0.java", "Bot.java"},
      {"Makefile-1", "Makefile"},
      {"bot-2.tar.gz", "bot.tar.gz"},
      {"gson-2.10.1.jar", "gson-2.10.1.jar"},
      {"book-01.txt", "book-01.txt"}};
  for (const auto& [sent, meant] : files) {
    EXPECT_EQ(parse_upload_name("al_123_45678_" + sent, true).file, meant);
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

TEST(Recipe, RefusesAScriptOnlyForAMissingPackageThatItImports) {
  const auto recipe = [](const char* requirements, const char* code) {
    return recipe_of_files({{"requirements.txt", requirements}, {"bot.py", code}});
  };
  EXPECT_TRUE(
      recipe("no-such==1", "import no_such.part").ends_with("no-such (in requirements.txt)"));
  EXPECT_EQ(recipe("no-such==1", "import sys"), "; python3 bot.py");
  EXPECT_EQ(recipe("no-such==1", "try:\n  import no_such"), "; python3 bot.py");
  EXPECT_EQ(recipe("no-such; sys_platform == 'win32'", "import no_such"), "; python3 bot.py");
}

TEST(BuildLog, PicksTheFirstErrorOfEachTool) {
  const std::string noise =
      "cc -Werror -c error.c\na.c:1:2: warning: error: unused\n    1 | puts(\"x: error: y\");\n";
  for (const std::string error :
       {"a.c:3:1: error: expected ';'", "a.c:1:10: fatal error: b.h: No such file or directory",
        "Bot.java:2: error: cannot find symbol", "error[E0425]: cannot find value `x`",
        "Bot.cs(1,9): error CS1525: Unexpected symbol", "a.ts(1,1): error TS1005: ';' expected.",
        "a.c:(.text+0x5): undefined reference to `f'", "./main.go:3:2: undefined: x",
        "sh: 2: gradle: not found", "make: *** No rule to make target 'a.o'.  Stop."}) {
    EXPECT_EQ(first_error(noise + error + "\nmake: *** [Makefile:2: bot] Error 1\n"), error);
  }
  EXPECT_EQ(first_error("CMake Error at CMakeLists.txt:2 (x):\n  Unknown\n  command\n\n  More"),
            "CMake Error at CMakeLists.txt:2 (x): Unknown command");
  EXPECT_EQ(first_error(noise + std::string(1 << 20, 'a')), "");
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
