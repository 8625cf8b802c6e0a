#include <gtest/gtest.h>

#include <algorithm>

#include "engine/random.hpp"
#include "runner/match/bot_log.hpp"
#include "runner/match/metric_reader.hpp"

namespace snakeladder {
namespace {

TEST(MetricReader, ReadsTheSameWhereverTheStreamIsCut) {
  const std::string text =
      "noise\nstat: depth=7 nodes=1200\n  STAT:\tdepth=-1.5, x=1e3\r\n"
      "stat: depth=nan nodes=1,5 =3 a b= c==2 \xff=1 huge=1e999\nsee stat: depth=99\n"
      "stat: depth=99 " +
      std::string(5000, ' ') + "\nstat: depth=0.5\nstat: depth=12";
  const std::vector<Metric> expected{{"depth", 3, 2, -1.5, 7, 0.5},
                                     {"nodes", 1, 1200, 1200, 1200, 1200},
                                     {"x", 1, 1000, 1000, 1000, 1000}};
  for (const std::size_t piece : {1, 7, 4096, 10'000}) {
    MetricReader reader;
    for (std::size_t at = 0; at < text.size(); at += piece) {
      reader.read(std::string_view(text).substr(at, piece));
    }
    EXPECT_EQ(reader.metrics(), expected) << piece;
  }
}

TEST(BotLog, KeepsTheStartAndTheEndOfAnyLog) {
  Random random(1);
  for (const std::uint32_t longest : {2, 300, 65'536}) {
    BotLog log;
    constexpr int ticks = 30'000;
    const std::string filler(longest, 'x');
    log.add(1, "first\n");
    for (int tick = 2; tick < ticks; tick += 1 + int(longest / 1000)) {
      log.add(tick, std::string_view(filler).substr(random.below(longest)));
    }
    log.add(ticks, "last");
    const std::vector<LogEntry> entries = BotLog::unpack(log.packed());
    EXPECT_EQ(entries.front(), (LogEntry{1, "first\n"}));
    EXPECT_EQ(entries.back(), (LogEntry{ticks, "last"}));
    std::string all;
    std::ranges::for_each(entries, [&](const LogEntry& entry) { all += entry.text; });
    EXPECT_LT(all.size(), BotLog::start_bytes + BotLog::end_bytes + 100);
    EXPECT_NE(all.find("bytes left out"), std::string::npos);
  }
}

TEST(BotLog, RefusesADamagedOne) {
  BotLog log;
  log.add(3, "text");
  const std::string packed = log.packed();
  for (std::size_t size = 0; size < packed.size(); ++size) {
    EXPECT_THROW(BotLog::unpack(packed.substr(0, size)), std::invalid_argument);
  }
}

}  // namespace

}  // namespace snakeladder
