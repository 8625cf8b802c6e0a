#include "runner/base/json.hpp"

#include <gtest/gtest.h>

namespace snakeladder {
namespace {

TEST(JsonString, IsSafeInAScriptAndOnATerminal) {
  EXPECT_EQ(json_string("</script>"), R"("\u003c/script>")");
  EXPECT_EQ(json_string("\x1b[2J\x7f\xc2\x9b\n"), R"("\u001b[2J\u007f\u009b\n")");
}

TEST(JsonString, KeepsPrintableTextAndReplacesBrokenBytes) {
  EXPECT_EQ(json_string("é£\"\\/"), R"("é£\"\\/")");
  EXPECT_EQ(json_string("a\xff<\xc2"), "\"a\xef\xbf\xbd\\u003c\xef\xbf\xbd\"");
}

}  // namespace
}  // namespace snakeladder
