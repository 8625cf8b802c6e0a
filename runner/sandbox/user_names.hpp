#pragma once

#include <sys/types.h>

#include "runner/sandbox/grants.hpp"

namespace snakeladder {

// Programs such as PyTorch fail if their user has no name, and the host's list of users is none of
// a bot's business. So in the runner's namespaces, /etc/passwd and /etc/group are covered by lists
// in which every bot's id has this one name.
constexpr std::string_view bot_user_name = "bot";

// Call it once, after the private mounts' folder has been mounted.
void cover_user_lists();

// Call these two only after cover_user_lists().
Grants user_list_grants();
void name_bot_user(uid_t uid);

}  // namespace snakeladder
