#include "runner/base/file_stamps.hpp"

#include <algorithm>
#include <ctime>

namespace snakeladder {

FileStamps::Stamp FileStamps::stamp_of(const std::string& path, struct stat& status) {
  if (lstat(path.c_str(), &status) != 0) {
    status = {};
  }
  return {status.st_ino, status.st_size,
          status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

struct stat FileStamps::add(std::string path) {
  struct stat status {};
  const Stamp stamp = stamp_of(path, status);
  stamps_.emplace_back(std::move(path), stamp);
  // Times are as coarse as a tick of the kernel's clock, or two seconds if they have no fractions.
  const std::int64_t coarseness = status.st_ctim.tv_nsec != 0 ? 50'000'000 : 2'000'000'000;
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  const std::int64_t age = now.tv_sec * 1'000'000'000 + now.tv_nsec - stamp.changed_ns;
  if (std::abs(age) < coarseness) {
    time_to_age_ = std::max(time_to_age_, std::chrono::nanoseconds(coarseness - age));
  }
  return status;
}

bool FileStamps::still_hold() const {
  struct stat status {};
  return std::ranges::all_of(
      stamps_, [&](const auto& one) { return stamp_of(one.first, status) == one.second; });
}

}  // namespace snakeladder
