#pragma once

#include <linux/filter.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <array>
#include <span>

#include "runner/sandbox/private_root.hpp"
#include "runner/sandbox/raw_syscall.hpp"

namespace snakeladder {

// keeper.cpp says what a keeper is.

struct ResourceLimit {
  int resource;
  rlim_t soft;
  rlim_t hard;
};

// The pointers and spans here are valid only until the report's gate `started` opens.
struct KeeperOrders {
  const char* program = nullptr;
  char* const* arguments = nullptr;
  char* const* environment = nullptr;
  const char* working_folder = nullptr;
  std::array<int, 3> standard_streams{};
  std::span<const ResourceLimit> limits;
  std::span<const MountStep> mount_steps;
  std::span<sock_filter> group_filter;
  int ruleset = -1;
  int descriptors_to_copy = 0;  // 0 for all
  uid_t own_uid = 0;            // 0 if it keeps the runner's
  pid_t runner = 0;
  bool confined = false;
  bool pid_namespace = false;
  bool user_namespace = false;
  bool judges_signals = false;
};

struct KeeperReport {
  Gate started;
  // If the start failed, these say what could not be done, and give errno.
  const char* failed_step = nullptr;
  int error = 0;
  // The descriptor on which the bot's signals come to be judged, or -1. Only the keeper has it.
  int listener = -1;
  // The rest is valid once the keeper has exited.
  bool finished = false;
  bool ended_by_itself = false;
  int wait_status = 0;
  int processes_left = 0;  // that outlived the bot's first process
  rusage usage{};
};

struct KeeperState {
  KeeperOrders orders;
  KeeperReport report;
};

// The failed_step that is the program's own fault, unless errno says that the host is short.
constexpr std::string_view exec_step = "run";

// Runs a keeper from start to end. It takes a KeeperState, and all signals must be blocked.
int keeper_main(void* state);

// Bots' user ids start at a random point of a range that no system hands out.
constexpr uid_t lowest_bot_uid = 0x50000000;

// Tells whether the calling thread has a capability, which must be one of the first 32.
bool has_capability(unsigned capability);

// Changes the calling process's user, so it is for a forked trial only.
bool can_take_own_uid();

}  // namespace snakeladder
