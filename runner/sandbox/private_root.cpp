#include "runner/sandbox/private_root.hpp"

#include <sys/mount.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <set>

#include "runner/sandbox/host_namespaces.hpp"

namespace snakeladder {
namespace {

// In a user namespace, a remount must keep these flags of the file system.
unsigned long locked_flags(const struct statvfs& file_system) {
  return file_system.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC);
}

}  // namespace

std::vector<MountStep> private_root_steps(Grants grants, const fs::path& working_folder) {
  using Kind = MountStep::Kind;
  const fs::path root = private_mounts_folder() / "root";
  fs::create_directory(root);
  std::vector<MountStep> steps{{Kind::new_root, root}};
  const auto inside = [&](const fs::path& path) { return root.string() + path.string(); };

  std::set<fs::path> folders{"/"};
  const auto make_folders = [&](const fs::path& path) {
    fs::path reached;
    for (const fs::path& part : path) {
      reached /= part;
      const bool is_new = folders.insert(reached).second;
      if (is_new) {
        steps.push_back({Kind::folder, inside(reached)});
      }
    }
  };

  grants.push_back({"/proc", Grant::Kind::folder, true});
  for (const char* link : {"/dev/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr"}) {
    grants.push_back({link, Grant::Kind::link});
  }
  // A folder comes before what is in it.
  std::ranges::stable_sort(grants, {}, &Grant::path);
  for (const Grant& grant : grants) {
    const std::string target = inside(grant.path);
    make_folders(grant.kind == Grant::Kind::folder ? grant.path : grant.path.parent_path());
    struct statvfs file_system {};
    if (grant.kind == Grant::Kind::link) {
      std::error_code gone;
      steps.push_back({Kind::link, target, fs::read_symlink(grant.path, gone)});
    } else if (statvfs(grant.source().c_str(), &file_system) == 0) {
      if (grant.kind == Grant::Kind::file) {
        steps.push_back({Kind::file, target});
      }
      steps.push_back({Kind::bind, target, grant.source()});
      // A device can be written on a read-only mount too.
      if (!grant.writable || grant.kind == Grant::Kind::file) {
        steps.push_back({Kind::read_only, target, grant.path, locked_flags(file_system)});
      }
    }
  }
  make_folders(working_folder);
  steps.push_back({Kind::read_only, root});
  steps.push_back({Kind::enter, root});
  return steps;
}

}  // namespace snakeladder
