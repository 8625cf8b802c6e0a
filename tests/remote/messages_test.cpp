#include "runner/remote/messages.hpp"

#include <gtest/gtest.h>

#include "runner/remote/cache.hpp"

namespace snakeladder {
namespace {

LeaseResults sample_results() {
  MatchRecord record{.ticks = 300, .replay = std::string("\0\n\xff", 3), .ferret_trail = {0, 1023}};
  record.seats.push_back({{.length = 7, .died_at = 300, .death = Death::timeout}, {}, 1, 1 << 30});
  record.forfeits.push_back({0, {ForfeitReason::asleep, -1, 100'000}, "asleep", "zzz"});
  record.metrics.push_back({{"depth", 3, -0.25, -1e300, 4, 2}, 0});
  return {std::numeric_limits<std::int64_t>::max(), {record}};
}

std::string bytes_of(Message message) {
  std::string bytes;
  append_message(bytes, std::move(message));
  return bytes;
}

TEST(Messages, ArriveAsTheyWereSent) {
  const std::string bytes = bytes_of(sample_results()) + bytes_of(Stop());
  std::string_view rest = bytes;
  const auto results = std::get<LeaseResults>(take_message(rest).value());
  const MatchRecord sent = sample_results().records.front();
  const MatchRecord& record = results.records.at(0);
  EXPECT_EQ(results.lease, sample_results().lease);
  EXPECT_EQ(record.replay, sent.replay);
  EXPECT_EQ(record.ferret_trail, sent.ferret_trail);
  EXPECT_EQ(static_cast<Score>(record.seats.at(0)), static_cast<Score>(sent.seats[0]));
  EXPECT_EQ(record.seats[0].cpu_us, 1 << 30);
  EXPECT_EQ(record.forfeits.at(0).forfeit.figure, -1);
  EXPECT_EQ(static_cast<Metric>(record.metrics.at(0)), static_cast<Metric>(sent.metrics[0]));
  EXPECT_TRUE(std::holds_alternative<Stop>(take_message(rest).value()));
  EXPECT_TRUE(rest.empty());
}

TEST(Messages, OneThatIsCutShortIsAwaited) {
  const std::string bytes = bytes_of(sample_results());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    std::string_view rest(bytes.data(), size);
    EXPECT_FALSE(take_message(rest));
    EXPECT_EQ(rest.size(), size);
  }
}

TEST(Messages, ValuesOutOfRangeAreRefused) {
  LeaseResults no_such_death = sample_results();
  no_such_death.records[0].seats[0].death = static_cast<Death>(99);
  const Lease no_board{0, {{Rules{.width = 0}, Seed{1}, {SeatOrder()}}}};
  for (const std::string& bytes :
       {bytes_of(no_such_death), bytes_of(no_board), bytes_of(Hello{.slots = 0})}) {
    std::string_view rest = bytes;
    EXPECT_THROW(take_message(rest), MalformedMessage);
  }
}

TEST(Messages, ASmallOneCannotTakeMuchMemory) {
  // These are results with 2^20 records, of which each would take hundreds of bytes.
  const std::string body = std::string("\x14\x00\x80\x80\x80\x01", 6) + std::string(1 << 20, '\0');
  const std::string bytes = std::string("\x06\x00\x10\x00", 4) + body + '\n';
  std::string_view rest = bytes;
  try {
    take_message(rest);
    FAIL();
  } catch (const MalformedMessage& error) {
    EXPECT_STREQ(error.what(), "a message is malformed: a list is too long");
  }
}

TEST(Cache, WritesNothingOutsideItsFolder) {
  const TemporaryFolder folder(fs::temp_directory_path(), "snakeladder-test-");
  Cache cache(folder.path() / "cache", {.folder = "/cup"}, {});
  const FileList escaping{{"../../../../escaped", "folder"}};
  const Manifest sound{.command = {{"true"}}};
  const Manifest unsound{.command = {{"true"}}, .files = escaping};
  for (const Offer& offer : {Offer{0, "bot", unsound.to_text()},
                             Offer{0, "bot", sound.to_text(), text_of_list(escaping)}}) {
    EXPECT_THROW(cache.prepare(offer, {}), MalformedMessage);
    EXPECT_FALSE(fs::exists(folder.path() / "escaped"));
  }
}

}  // namespace
}  // namespace snakeladder
