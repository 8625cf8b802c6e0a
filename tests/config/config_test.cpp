#include "runner/config/config.hpp"

#include <gtest/gtest.h>

#include "engine/board_fields.hpp"
#include "runner/config/config_editor.hpp"
#include "runner/config/keys.hpp"

namespace snakeladder {
namespace {

Config config_of_text(const std::string& text) {
  return parse_config(text, "t.toml", Need::settings);
}

std::string refusal_of_config(const std::string& text, Need need = Need::settings) {
  try {
    parse_config(text, "t.toml", need);
  } catch (const std::invalid_argument& refusal) {
    return refusal.what();
  }
  return "accepted";
}

std::string table_of_bot(const std::string& name, const std::string& more = "") {
  return "[[bot]]\nname = \"" + name + "\"\nbuiltin = \"random\"\n" + more;
}

TEST(ConfigReader, ReadsEveryFieldOfTheBoard) {
  const Config config = config_of_text(
      "[Board]\nWidth = 20\nheight = 21\napples = 3\nstart-length = 4\nmax_ticks = 50\n"
      "play_out = true\n");
  std::vector<int> values;
  for_each_board_field(config.match.rules,
                       [&](const BoardField& /*field*/, int value) { values.push_back(value); });
  EXPECT_EQ(values, (std::vector{20, 21, 3, 4, 50, 1}));
}

TEST(ConfigReader, LetsAScenarioInheritWhatItDoesNotSet) {
  const Config config = config_of_text(
      "players = 3\n[board]\nwidth = 20\napples = 3\n[[scenario]]\nname = \"s\"\napples = 9\n");
  const std::vector<Scenario> scenarios = config.scenarios();
  ASSERT_EQ(scenarios.size(), 1U);
  EXPECT_EQ(scenarios[0].players, 3);
  EXPECT_EQ(scenarios[0].rules.width, 20);
  EXPECT_EQ(scenarios[0].rules.apples, 9);
}

TEST(ConfigReader, NamesTheLineAndTheCause) {
  EXPECT_EQ(refusal_of_config("\nwidth = 9\n"),
            "t.toml:2: unknown key \"width\" here; it belongs under [board]");
  EXPECT_EQ(refusal_of_config("[board]\nwidht = 9\n"),
            "t.toml:2: unknown key \"widht\"; did you mean \"width\"?");
  EXPECT_EQ(refusal_of_config("Seed = 1\nseed = 2\n"), "t.toml:2: seed is given twice");
  EXPECT_EQ(refusal_of_config(table_of_bot("a") + table_of_bot("a")),
            "t.toml:5: duplicate name \"a\": it is already used on line 2");
  EXPECT_TRUE(refusal_of_config("[board]\nmax_ticks = 0\n").starts_with("t.toml:2: max_ticks"));
}

TEST(ConfigReader, GivesNoSeatToADisqualifiedBot) {
  const std::string text = table_of_bot("a") + table_of_bot("b", "disqualified = \"late\"\n");
  EXPECT_EQ(refusal_of_config(text), "accepted");
  EXPECT_NE(refusal_of_config(text, Need::full_table).find("fewer bots than seats"),
            std::string::npos);
}

TEST(ConfigReader, FindsABotByItsNameBeforeAnyOtherByItsUpload) {
  const Config config = config_of_text(table_of_bot("a", "submission = \"b\"\nwas = \"old\"\n") +
                                       table_of_bot("b", "submission = \"b.zip\"\n"));
  ASSERT_EQ(config.bots.size(), 2U);
  EXPECT_EQ(config.find_bot("old"), &config.bots.front());
  EXPECT_EQ(config.find_bot("b"), &config.bots.back());
  EXPECT_EQ(config.find_bot("b.zip"), &config.bots.back());
  EXPECT_EQ(config.find_bot(""), nullptr);
}

TEST(ConfigKeys, ShowTheDefaults) {
  const auto help_of = [](std::string_view name) {
    return std::ranges::find(config_keys(), name, &ConfigKey::name)->help;
  };
  EXPECT_TRUE(help_of("width").ends_with("(default: 32)"));
  EXPECT_TRUE(help_of("play_out").ends_with("(default: false)"));
  EXPECT_TRUE(help_of("startup_ms").ends_with("(default: 5000)"));
}

TEST(ConfigEditor, ChangesOnlyTheKeysThatItIsGiven) {
  ConfigEditor editor(
      "# league\n[[bot]]\nname = \"é\"\ndir = 'é'  # kept\nbuild = 'make' # too\ncommand = 'x'\n"
      "[[bot]]\nname = 'b'\nbuild = 'make'\ncommand = 'y'\n");
  editor.set("é", "dir", "a \"b\"");
  editor.set("é", "build", "");
  editor.set("b", "build", "");
  editor.set("b", "submission", "b.zip");
  EXPECT_EQ(editor.text(),
            "# league\n[[bot]]\nname = \"é\"\ndir = \"a \\\"b\\\"\"  # kept\n# too\ncommand = 'x'\n"
            "[[bot]]\nname = 'b'\nsubmission = \"b.zip\"\ncommand = 'y'\n");
}

}  // namespace
}  // namespace snakeladder
