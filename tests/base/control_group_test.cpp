#include "runner/base/control_group.hpp"

#include <gtest/gtest.h>

#include "runner/base/files.hpp"

namespace snakeladder {
namespace {

std::optional<int> quota_with(const std::map<std::string, std::string>& files) {
  const TemporaryFolder root(fs::temp_directory_path(), "snakeladder-unit-");
  for (const auto& [name, text] : files) {
    const fs::path path = root.path() / (name == "cgroup" ? "proc/self" : "sys/fs/cgroup") / name;
    fs::create_directories(path.parent_path());
    write_file_whole(path, text + '\n');
  }
  return processor_quota(root.path());
}

TEST(ProcessorQuota, IsTheTightestOnTheWayDown) {
  EXPECT_EQ(quota_with({{"cgroup", "0::/a:b/c"},
                        {"a:b/cpu.max", "250000 100000"},
                        {"a:b/c/cpu.max", "800000 100000"}}),
            3);
  EXPECT_EQ(quota_with({{"cgroup", "0::/"}, {"cpu.max", "50000 100000"}}), 1);
  EXPECT_EQ(quota_with({{"cgroup", "0::/a"}, {"a/cpu.max", "max 100000"}}), std::nullopt);
  EXPECT_EQ(quota_with({}), std::nullopt);
}

TEST(ProcessorQuota, IsFoundInAContainerOfVersion1) {
  const std::string groups = "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc";
  for (const auto& [quota, cores] :
       {std::pair("200000", std::optional(2)), std::pair("-1", std::optional<int>())}) {
    EXPECT_EQ(quota_with({{"cgroup", groups},
                          {"cpu/cpu.cfs_quota_us", quota},
                          {"cpu/cpu.cfs_period_us", "100000"}}),
              cores);
  }
}

}  // namespace
}  // namespace snakeladder
