#include "runner/base/makefile.hpp"

#include <gtest/gtest.h>

namespace snakeladder {
namespace {

using MakeWords = std::vector<std::string>;

Makefile::Rule rule_in(const char* text, const std::string& target) {
  return Makefile(text).rule_for(target).value_or(Makefile::Rule{{"no such rule"}, {}});
}

TEST(Makefile, ExpandsVariablesThatAreSetFurtherDown) {
  const auto rule = rule_in(
      "NAME := viper\r\nOUT = out/$(NAME)\r\n${OUT}: $(PARTS) \\\r\n  c.o # no.o\r\n"
      "\t$(CC) -o $(OUT)\r\nPARTS = a.o b.o\r\nPARTS ?= x.o\r\n",
      "out/viper");
  EXPECT_EQ(rule.prerequisites, (MakeWords{"a.o", "b.o", "c.o"}));
  EXPECT_EQ(rule.commands, MakeWords{"$(CC) -o out/viper"});
}

TEST(Makefile, JoinsTheRulesOfOneTarget) {
  const auto rule = rule_in("a b: x\n\told\nb: y\n\tnew\nb: z\n", "b");
  EXPECT_EQ(rule.prerequisites, (MakeWords{"x", "y", "z"}));
  EXPECT_EQ(rule.commands, MakeWords{"new"});
}

TEST(Makefile, TakesTheFirstOrdinaryTargetForTheDefault) {
  EXPECT_EQ(Makefile(".PHONY: all\n%.o: %.c\n\tcc\nall clean: bot\nbot:\n").default_target(),
            "all");
  EXPECT_EQ(Makefile("A = b:c\n").default_target(), "");
}

TEST(Makefile, ListsOnlyTheTargetsThatHaveCommands) {
  const Makefile makefile("lib.a: lib.h\nA = 1\nifdef A\n\tB = 2\nendif\np q: r\n\n\tcp r $@\n");
  EXPECT_EQ(makefile.targets_with_commands(), (MakeWords{"p", "q"}));
}

TEST(Makefile, StopsExpandingAVariableThatRefersToItself) {
  const std::string text = with_variables_expanded("$(A)", {{"A", std::string(100, 'x') + "$(A)"}});
  EXPECT_GT(text.size(), 1000U);
  EXPECT_LT(text.size(), 5000U);
}

}  // namespace
}  // namespace snakeladder
