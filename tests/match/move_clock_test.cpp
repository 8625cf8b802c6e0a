#include "runner/match/move_clock.hpp"

#include <gtest/gtest.h>

#include "runner/sandbox/host_stalls.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

// A move of 100 ms, in made-up time.
struct MoveClockTest : testing::Test {
  MoveClockTest() { clock.start(now, 100ms, &time); }

  // Looks whenever a look is due, for this long, at a bot that works and queues for these shares
  // of the time and sleeps for the rest.
  void pass(Duration length, double working, double queueing) {
    for (const auto end = now + length; clock.next_look() <= end && !clock.overdue();) {
      const Duration interval = clock.next_look() - now;
      time.seen += std::chrono::duration_cast<Duration>(interval * working);
      queued += std::chrono::duration_cast<Duration>(interval * queueing);
      look(interval, working + queueing < 1);
    }
  }

  void look(Duration later, bool asleep, bool lost_time = false) {
    now += later;
    clock.look(
        {time,
         asleep ? std::optional(Census::Queueing{queued, 1, time.seen - passing}) : std::nullopt,
         lost_time},
        now, false);
  }

  Duration passed() const { return now.time_since_epoch(); }

  MoveClock clock{1, 1};
  Clock::time_point now;
  ProcessorTime time{500ms};
  Duration queued{};
  Duration passing{};  // the part of the time that threads used which no look saw
};

TEST_F(MoveClockTest, WorkIsChargedFromTheBaseline) {
  pass(1s, 1, 0);
  EXPECT_TRUE(clock.overdue());
  EXPECT_EQ(passed(), 101ms);
}

TEST_F(MoveClockTest, SleepIsChargedButForItsUncertainStart) {
  pass(1s, 0, 0);
  EXPECT_TRUE(clock.overdue());
  EXPECT_EQ(passed(), 106ms);
}

TEST_F(MoveClockTest, WaitingForAProcessorIsFree) {
  pass(900ms, 0.1, 0.9);
  EXPECT_FALSE(clock.overdue());
  EXPECT_EQ(clock.slept(), 0ms);
}

TEST_F(MoveClockTest, QueueingBetweenTwoSleepsIsFreeToo) {
  pass(1s, 0.25, 0.5);
  EXPECT_NEAR(double(passed() / 1ms), 200, 12);
}

TEST_F(MoveClockTest, TheWaitOfThreadsThatHaveGoneIsNotTakenForALongSleep) {
  // Only on a crowded machine is the second look so long after the first.
  clock = MoveClock(1, 100);
  clock.start(now, 100ms, &time);
  look(10ms, true);
  time.seen += passing = 5ms;
  look(clock.next_look() - now, true);
  EXPECT_EQ(clock.slept(), 15ms);
  // Nor can a sleeper hide behind such threads.
  pass(1s, 0, 0);
  EXPECT_TRUE(clock.overdue());
  EXPECT_LT(passed(), 140ms);
}

TEST_F(MoveClockTest, TimeInWhichTheRunnerWasHeldUpInAReadingIsNotCharged) {
  now += 10ms;
  clock.look({time, Census::Queueing{queued, 1, time.seen}, false, 80ms}, now, false);
  look(90ms, true);
  EXPECT_EQ(clock.slept(), 15ms);
}

TEST_F(MoveClockTest, ASuspensionIsNotTakenForSleep) {
  pass(20ms, 0, 0);
  const Duration before = clock.slept();
  for (const Duration suspension : {Duration(400ms), Duration(80ms), Duration(1h)}) {
    look(suspension, true);
  }
  EXPECT_EQ(clock.slept(), before);
  EXPECT_FALSE(clock.overdue());
}

TEST_F(MoveClockTest, TimeThatNobodyCollectedIsChargedInFull) {
  look(10ms, false, true);
  EXPECT_EQ(clock.slept(), 10ms);
}

TEST_F(MoveClockTest, ABotThatNeitherRunsNorSleepsEndsAtLast) {
  pass(1min, 0, 1);
  EXPECT_TRUE(clock.overdue());
  EXPECT_NEAR(double(passed() / 1ms), 11'600, 11);
}

TEST_F(MoveClockTest, AnAnswerIsChargedTheWorkSinceTheLastLook) {
  pass(90ms, 1, 0);
  EXPECT_FALSE(clock.could_be_overdue(now + 9ms));
  EXPECT_TRUE(clock.could_be_overdue(now + 11ms));
  clock.stop({time.seen + 11ms}, now + 11ms);
  EXPECT_TRUE(clock.overdue());
}

TEST_F(MoveClockTest, WorkAfterAnAnswerThatTheRunnerWasKeptFromIsFree) {
  pass(30ms, 1, 0);
  clock.stop({time.seen + 1s}, now + 1s);
  EXPECT_EQ(clock.overdue(), !own_busy_time());
}

TEST_F(MoveClockTest, SleepBeforeWorkIsChargedToo) {
  pass(45ms, 0, 0);
  pass(1s, 1, 0);
  EXPECT_GE(clock.slept(), 35ms);
}

TEST_F(MoveClockTest, TheHostsLongestStallDuringTheMoveIsAllowedFor) {
  StolenTime stolen;
  const auto read = [&](Duration at, int first, int second) {
    stolen.add(now + at, "cpu  1 2 3 4 5 6 7 9999 0 0\ncpu0 1 2 3 4 5 6 7 " +
                             std::to_string(first) + " 0 0\ncpu1 1 2 3 4 5 6 7 " +
                             std::to_string(second) + " 0 0\nintr 1 2 3 4 5 6 7 8 9\n");
  };
  read(-2s, 0, 0);
  EXPECT_FALSE(stolen.has_any());
  read(1ms, 50, 0);
  read(90ms, 52, 8);
  read(140ms, 55, 9);
  EXPECT_EQ(stolen.longest_since(now), 80ms);
  clock.allow_for(80ms);
  pass(1s, 1, 0);
  EXPECT_EQ(passed(), 181ms);
}

TEST_F(MoveClockTest, AMoveDrawsOnTheReserveOnlyPastItsBudget) {
  for (const double working : {0.0, 1.0}) {
    clock.start(now, 100ms, &time, 500ms);
    pass(90ms, working, 0);
    EXPECT_EQ(clock.drawn_from_reserve(), 0ms);
    pass(310ms, working, 0);
    EXPECT_NEAR(double(clock.drawn_from_reserve() / 1ms), 280, 30);
    EXPECT_FALSE(clock.overdue());
    pass(280ms, working, 0);
    EXPECT_TRUE(clock.overdue());
  }
}

}  // namespace
}  // namespace snakeladder
