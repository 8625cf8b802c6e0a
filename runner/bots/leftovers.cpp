#include "runner/bots/leftovers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "runner/base/files.hpp"
#include "runner/base/makefile.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

using namespace std::literals;

constexpr std::size_t most_of_a_makefile = 1 << 20;

// Tools keep these in order to skip work. Many of them hold paths of the author's machine.
bool is_cache(const fs::path& path) {
  const std::string name = path.filename();
  const auto has_beside = [&](const char* other) { return fs::exists(path.parent_path() / other); };
  constexpr std::array names{"CMakeCache.txt"sv, "CMakeFiles"sv,   ".ninja_log"sv,
                             ".ninja_deps"sv,    ".fingerprint"sv, ".rustc_info.json"sv,
                             ".gradle"sv,        "maven-status"sv, "meson-private"sv,
                             "nimcache"sv,       ".zig-cache"sv,   "zig-cache"sv,
                             "dist-newstyle"sv,  ".stack-work"sv,  "autom4te.cache"sv};
  return std::ranges::count(names, name) != 0 || name.ends_with(".tsbuildinfo") ||
         name.starts_with(".sconsign") ||
         (name == "obj" && fs::exists(path / "project.assets.json")) ||
         ((name == "Makefile" || name == "build.ninja") && has_beside("CMakeCache.txt"));
}

// Recognises programs, objects, archives, classes, jars, modules and precompiled headers.
bool is_compiled(const fs::path& file) {
  constexpr std::array magics{"\177ELF"sv,
                              "!<arch>"sv,
                              "\xca\xfe\xba\xbe"sv,
                              "\xcf\xfa\xed\xfe"sv,
                              "\0asm"sv,
                              "BC\xc0\xde"sv,
                              "gpch"sv,
                              "CPCH"sv,
                              "MZ\x90"sv};
  constexpr std::array endings{".o"sv,   ".obj"sv,  ".jar"sv, ".pyc"sv, ".hi"sv, ".ppu"sv,
                               ".ali"sv, ".beam"sv, ".cmi"sv, ".cmo"sv, ".cmx"sv};
  const std::string start = start_of(file, 8);
  return std::ranges::count(endings, file.extension().native()) != 0 ||
         std::ranges::any_of(magics, [&](auto magic) { return start.starts_with(magic); });
}

// A makefile may make scripts or sources, which do not look built.
void add_targets(const fs::path& makefile, std::set<fs::path>& targets) {
  for (const std::string& target :
       Makefile(start_of(makefile, most_of_a_makefile)).targets_with_commands()) {
    targets.insert((makefile.parent_path() / target).lexically_normal());
  }
}

// Sorts a folder's files by what has to happen to them before a build.
struct Survey {
  explicit Survey(const fs::path& folder) {
    std::vector<fs::path> files;
    std::set<fs::path> targets;
    for (fs::recursive_directory_iterator at(folder), end; at != end; ++at) {
      if (is_cache(at->path())) {
        disposable.push_back(at->path());
        at.disable_recursion_pending();
      } else if (fs::is_regular_file(at->symlink_status())) {
        files.push_back(at->path());
        const std::string name = folded(at->path().filename().native());
        if (name == "makefile" || name == "gnumakefile") {
          add_targets(at->path(), targets);
        }
      }
    }
    for (fs::path& file : files) {
      const bool is_target = targets.contains(file.lexically_normal());
      const bool has_compiled_code = is_compiled(file);
      if (is_target && has_compiled_code) {
        // No age outdates a target whose rule names no sources, so what is surely made must go.
        disposable.push_back(std::move(file));
      } else if (is_target || has_compiled_code) {
        built.push_back(std::move(file));
      } else {
        sources.push_back(std::move(file));
      }
    }
  }

  std::vector<fs::path> disposable;
  std::vector<fs::path> built;
  std::vector<fs::path> sources;
};

}  // namespace

void outdate_leftovers(const fs::path& folder) {
  const Survey survey(folder);
  for (const fs::path& path : survey.disposable) {
    if (fs::is_directory(fs::symlink_status(path))) {
      remove_tree(path);
    } else {
      fs::remove(path);
    }
  }
  // Sources keep their order by age, so that make still renews a made file that looks like a
  // source.
  std::map<fs::file_time_type, std::vector<fs::path>, std::greater<>> newest_first;
  for (const fs::path& source : survey.sources) {
    newest_first[fs::last_write_time(source)].push_back(source);
  }
  auto stamp = fs::file_time_type::clock::now();
  const auto long_ago = stamp - std::chrono::years(30);
  for (const auto& [time, sources] : newest_first) {
    stamp -= 2s;
    for (const fs::path& source : sources) {
      fs::last_write_time(source, stamp);
    }
  }
  for (const fs::path& built : survey.built) {
    fs::last_write_time(built, long_ago);
  }
}

bool is_machine_code(const fs::path& file) { return start_of(file, 4) == "\177ELF"; }

}  // namespace snakeladder
