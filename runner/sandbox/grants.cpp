#include "runner/sandbox/grants.hpp"

#include <algorithm>
#include <array>

namespace snakeladder {
namespace {

const std::vector<fs::path>& system_folders() {
  static const std::vector<fs::path> folders{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"};
  return folders;
}

void add_once(Grants& grants, const fs::path& path, Grant::Kind kind) {
  const bool covered = std::ranges::any_of(grants, [&](const Grant& grant) {
    return grant.kind == Grant::Kind::folder ? is_within(path, grant.path) : path == grant.path;
  });
  if (!covered) {
    grants.push_back({path, kind});
  }
}

// Grants each link on the way along a path, and returns the path's canonical form.
fs::path follow(Grants& grants, const fs::path& path, int& links_left) {
  fs::path reached;
  for (const fs::path& part : path) {
    if (part == "..") {
      reached = reached.parent_path();
    } else if (part != "." && !part.empty()) {
      reached /= part;
      std::error_code error;
      if (fs::is_symlink(reached, error) && links_left > 0) {
        --links_left;
        add_once(grants, reached, Grant::Kind::link);
        reached = follow(grants, reached.parent_path() / fs::read_symlink(reached), links_left);
      }
    }
  }
  return reached;
}

void add_without_secrets(Grants& grants, const fs::path& path, std::span<const fs::path> secrets) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  if (!fs::exists(status)) {
    return;
  }
  if (!fs::is_directory(status)) {
    add_once(grants, path, fs::is_symlink(status) ? Grant::Kind::link : Grant::Kind::file);
  } else if (std::ranges::none_of(secrets, [&](const fs::path& secret) {
               return secret != path && is_within(secret, path);
             })) {
    add_once(grants, path, Grant::Kind::folder);
  } else {
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
      if (std::ranges::find(secrets, entry.path()) == secrets.end()) {
        add_without_secrets(grants, entry.path(), secrets);
      }
    }
  }
}

}  // namespace

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

bool is_within_any(const fs::path& path, std::span<const fs::path> folders) {
  return std::ranges::any_of(folders, [&](const fs::path& one) { return is_within(path, one); });
}

bool is_granted(const fs::path& path, const Grants& grants) {
  return std::ranges::any_of(grants, [&](const Grant& grant) {
    return grant.kind != Grant::Kind::link && is_within(path, grant.path);
  });
}

void add_grant(Grants& grants, const fs::path& path, std::span<const fs::path> secrets) {
  int links_left = max_links;
  add_without_secrets(grants, follow(grants, path, links_left), secrets);
}

bool is_system_path(const fs::path& path) { return is_within_any(path, system_folders()); }

Grants system_grants(std::span<const fs::path> secrets) {
  Grants grants{{"/dev/null", Grant::Kind::file, true}};
  for (const fs::path& folder : system_folders()) {
    add_grant(grants, folder, secrets);
  }
  for (const char* path : {"/dev/zero", "/dev/random", "/dev/urandom", "/etc/ld.so.cache",
                           "/etc/localtime", "/etc/alternatives", "/etc/ssl/openssl.cnf"}) {
    add_grant(grants, path);
  }
  constexpr std::array<std::string_view, 7> runtimes{"java", "python", "perl", "php",
                                                     "mono", "fpc",    "maven"};
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator("/etc", error)) {
    const std::string name = entry.path().filename();
    if (std::ranges::any_of(runtimes,
                            [&](std::string_view one) { return name.starts_with(one); })) {
      add_grant(grants, entry.path(), secrets);
    }
  }
  return grants;
}

}  // namespace snakeladder
