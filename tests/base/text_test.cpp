#include <gtest/gtest.h>

#include "engine/random.hpp"
#include "runner/base/csv.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

using Words = std::vector<std::string>;

TEST(Text, SurvivesQuotingForCsvAndForTheShell) {
  constexpr std::string_view awkward = "a ,;\t\"'=+-@\\$`\n";
  Random random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    while (random.below(6) != 0) {
      text += awkward[random.below(awkward.size())];
    }
    Words fields;
    ASSERT_TRUE(split_csv("x," + csv_field(text) + ",y", ',', fields));
    ASSERT_EQ(fields.size(), 3U);
    ASSERT_EQ(without_formula_guard(fields[1]), text);
    ASSERT_NE(fields[1].find_first_of("=+-@"), 0U);
    ASSERT_EQ(split_shell_words("x " + shell_quoted(text)), (Words{"x", text}));
  }
}

TEST(Text, SplitsLikeAShellAndExpandsNothing) {
  EXPECT_EQ(split_shell_words(R"(a\ b "c \"d\" \e" '$f'g "")"),
            (Words{"a b", R"(c "d" \e)", "$fg", ""}));
  EXPECT_THROW(split_shell_words("a 'b"), std::invalid_argument);
}

TEST(Text, CannotSteerATerminal) {
  EXPECT_EQ(printable("é\x1b[2J\xff\xc2\x9b\n"), R"(é\x1b[2J\xff\u009b\x0a)");
  EXPECT_EQ(display_width("蛇a"), 3U);
}

TEST(Text, TellsUtf8FromOtherBytes) {
  EXPECT_TRUE(is_utf8("a\u00e9\u86c7\U0001f40d"));
  for (const char* bad : {"\x80", "\xc0\xaf", "\xe8\x9b", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    EXPECT_FALSE(is_utf8(bad)) << printable(bad);
  }
  EXPECT_EQ(as_utf8("\xe8\x9bz\U0001f40d"), "\ufffd\ufffdz\U0001f40d");
  EXPECT_EQ(cut_to_width("e\u0301蛇蛇", 4), "e\u0301蛇");
}

TEST(Text, GivesSimilarSpellingsOneSkeleton) {
  EXPECT_EQ(skeleton("Jose\u0301 ＭＡＳＳ."), skeleton("josé–maß"));
  EXPECT_EQ(skeleton("Иван"), skeleton("иван"));
  EXPECT_NE(skeleton("राम"), skeleton("रमा"));
  EXPECT_NE(skeleton("🐍"), skeleton("🐢"));
}

TEST(Text, ReadsDurations) {
  EXPECT_EQ(parse_duration("1.5h").count(), 5400);
  for (const char* bad : {"", "8", "h", "-1s", "nans", "1e30d"}) {
    EXPECT_THROW(parse_duration(bad), std::invalid_argument) << bad;
  }
}

}  // namespace
}  // namespace snakeladder
