#include "runner/match/speed.hpp"

#include <gtest/gtest.h>

namespace snakeladder {
namespace {

TEST(Speed, OnlyAMachineThatIsClearlySlowerGetsMoreTime) {
  EXPECT_EQ(slowdown_of(3, 1), 1);
  EXPECT_EQ(slowdown_of(0.8, 1.1), 1);
  EXPECT_EQ(slowdown_of(0.5, 1), 2);
  EXPECT_EQ(slowdown_of(1.5, 2.5), 1.67);
}

TEST(Speed, OnlyAVerySlowMachineIsRefused) {
  EXPECT_EQ(why_too_slow(1), "");
  EXPECT_EQ(why_too_slow(5), "");
  EXPECT_NE(why_too_slow(5.01).find("5.01 times as long"), std::string::npos);
}

}  // namespace
}  // namespace snakeladder
