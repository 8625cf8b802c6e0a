#include "runner/sandbox/runtime_files.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <thread>

#include "runner/base/files.hpp"

namespace snakeladder {
namespace {

TEST(RuntimeFiles, AFileHasChangedAsSoonAsItReadsAsEmpty) {
  const TemporaryFolder folder(fs::temp_directory_path(), "snakeladder-unit-");
  const fs::path library = folder.path() / "library";
  const Descriptor file = Descriptor::open(library, O_WRONLY | O_CREAT | O_APPEND);
  for (int trial = 0; trial < 5; ++trial) {
    write_all(file.get(), "code", library);
    // A file that has reached the disk takes longer to empty.
    ASSERT_EQ(fsync(file.get()), 0);
    const RuntimeFiles runtime({library});
    // The times of files come from a clock that lags by up to 10 ms.
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    const std::jthread upgrade([&] { fs::resize_file(library, 0); });
    while (fs::file_size(library) > 0) {
      std::this_thread::yield();
    }
    EXPECT_EQ(runtime.changed_since(runtime.noted_at(), 0), library);
  }
}

TEST(RuntimeFiles, ANewSymptomRightAfterASearchFindsTheChange) {
  const TemporaryFolder folder(fs::temp_directory_path(), "snakeladder-unit-");
  // With many files, a search takes much longer than the change.
  for (int file = 0; file < 2000; ++file) {
    Descriptor::open(folder.path() / std::to_string(file), O_WRONLY | O_CREAT);
  }
  const fs::path library = folder.path() / "0";
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  const RuntimeFiles runtime({folder.path()});
  std::this_thread::sleep_for(std::chrono::milliseconds(30));

  constexpr std::size_t own_fault = 1;
  constexpr std::size_t new_fault = 2;
  ASSERT_EQ(runtime.changed_since(runtime.noted_at(), own_fault), std::nullopt);
  fs::resize_file(library, 1);
  EXPECT_EQ(runtime.changed_since(runtime.noted_at(), new_fault), library);
  EXPECT_EQ(runtime.changed_since(runtime.noted_at(), own_fault), library);
  EXPECT_EQ(runtime.changed_since(std::chrono::system_clock::now(), own_fault), std::nullopt);
}

}  // namespace
}  // namespace snakeladder
