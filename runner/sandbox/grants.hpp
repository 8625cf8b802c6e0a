#pragma once

#include <span>
#include <vector>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// The kernel follows at most this many links in one path.
constexpr int max_links = 40;

// Something that a confined process may reach. No folder on the way to it is a symbolic link.
struct Grant {
  // A link gives no access. It is listed so that a private root can show it.
  enum class Kind : std::uint8_t { file, folder, link };

  fs::path path;
  Kind kind = Kind::file;
  bool writable = false;
  fs::path stand_in{};  // if not empty, the file that the process finds at `path`

  const fs::path& source() const { return stand_in.empty() ? path : stand_in; }
};

using Grants = std::vector<Grant>;

// Whether `path` is `folder` or lies in it, by their names alone.
bool is_within(const fs::path& path, const fs::path& folder);
bool is_within_any(const fs::path& path, std::span<const fs::path> folders);

bool is_granted(const fs::path& path, const Grants& grants);

// Adds an absolute path for reading, with the links that lead to it; a missing one adds nothing.
// A folder that holds one of the canonical `secrets` is added piece by piece, without them.
void add_grant(Grants& grants, const fs::path& path, std::span<const fs::path> secrets = {});

// Whether a canonical path is in the folders of the system's programs and libraries.
bool is_system_path(const fs::path& path);

// What every bot may read. Of /etc, only what language runtimes need in order to start.
Grants system_grants(std::span<const fs::path> secrets);

}  // namespace snakeladder
