#include "runner/sandbox/user_names.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mount.h>

#include "runner/sandbox/host_namespaces.hpp"

namespace snakeladder {
namespace {

// The id that a bot sees in a user namespace of its own, in which no id is mapped.
constexpr uid_t unmapped_id = 65534;

void append_to_list(const char* list, const std::string& line) {
  const fs::path path = private_mounts_folder() / list;
  write_all(Descriptor::open(path, O_WRONLY | O_CREAT | O_APPEND, 0644).get(), line, path);
}

}  // namespace

void cover_user_lists() {
  name_bot_user(unmapped_id);
  for (const Grant& list : user_list_grants()) {
    // If this fails, the host's list stays closed, since only the cover is granted.
    mount(list.stand_in.c_str(), list.path.c_str(), nullptr, MS_BIND, nullptr);
  }
}

Grants user_list_grants() {
  return {{.path = "/etc/passwd", .stand_in = private_mounts_folder() / "passwd"},
          {.path = "/etc/group", .stand_in = private_mounts_folder() / "group"}};
}

void name_bot_user(uid_t uid) {
  append_to_list("passwd",
                 fmt::format("{0}:x:{1}:{1}::/nonexistent:/bin/sh\n", bot_user_name, uid));
  append_to_list("group", fmt::format("{}:x:{}:\n", bot_user_name, uid));
}

}  // namespace snakeladder
