#include "runner/remote/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/remote/parcels.hpp"
#include "runner/sandbox/this_machine.hpp"

namespace snakeladder {
namespace {

// It is closed to other users, since it holds copies of files that may be private.
fs::path private_folder(const fs::path& folder) {
  std::error_code error;
  const bool is_new = fs::create_directories(folder, error);
  if (error) {
    throw std::system_error(error, "cannot make the worker's cache " + folder.string());
  }
  if (is_new) {
    fs::permissions(folder, fs::perms::owner_all);
  }
  return fs::canonical(folder);
}

TournamentPaths paths_in_cache(const fs::path& folder, const Terms& terms) {
  TournamentPaths paths(Config{.folder = private_folder(folder)}, {});
  paths.runners_folder = terms.folder;
  paths.own.insert(paths.own.end(), terms.own_files.begin(), terms.own_files.end());
  paths.bot_dirs.assign(terms.bot_dirs.begin(), terms.bot_dirs.end());
  return paths;
}

// Writes the entries of a list. Their paths start from `base`, and must stay within `bounds`.
class ListWriter {
 public:
  ListWriter(const FileList& list, fs::path base, fs::path bounds)
      : list_(list), base_(std::move(base)), bounds_(std::move(bounds)) {}

  // The links come last, so that nothing is written through one.
  void write(Want want, const Cache::Fetch& fetch) const {
    for (const auto& [path, content] : list_) {
      if (!path.starts_with('/')) {
        const fs::path place = place_of(path);
        fs::create_directories(content == folder_content ? place : place.parent_path());
      }
    }
    fetch_files(want, fetch);
    for (const auto& [path, content] : list_) {
      if (!path.starts_with('/') && content.starts_with(link_content) &&
          !fs::is_symlink(place_of(path))) {
        fs::create_symlink(content.substr(link_content.size()), place_of(path));
      }
    }
  }

 private:
  fs::path place_of(const std::string& path) const {
    fs::path place = (base_ / path).lexically_normal();
    if (!is_within(place, bounds_)) {
      throw MalformedMessage(fmt::format("the path {} leads out of the cache", path));
    }
    return place;
  }

  void fetch_files(Want want, const Cache::Fetch& fetch) const {
    const std::vector<std::string> paths = travelling_files(list_);
    while (want.first_file < std::ssize(paths)) {
      for (const FilePiece& piece : fetch(want).pieces) {
        if (want.first_file == std::ssize(paths)) {
          throw MalformedMessage("more files came than were offered");
        }
        write_piece(paths[want.first_file], piece, want.offset == 0);
        want.first_file += piece.ends_file ? 1 : 0;
        want.offset = piece.ends_file ? 0 : want.offset + std::ssize(piece.bytes);
      }
    }
  }

  void write_piece(const std::string& path, const FilePiece& piece, bool is_first) const {
    const fs::path place = place_of(path);
    const Descriptor file =
        Descriptor::open(place, O_WRONLY | O_CREAT | (is_first ? O_TRUNC : O_APPEND));
    write_all(file.get(), piece.bytes, place);
    if (!piece.ends_file) {
      return;
    }
    // A manifest says which of its files are programs. A list of `read` files has only hashes.
    const std::string& content = list_.at(path);
    const std::string hash = hash_of_file(place);
    if (!content.ends_with(hash)) {
      throw BrokenBot(
          fmt::format("{} has changed in the runner's store; remove that version's folder under "
                      ".snakeladder/versions there, and it is frozen again",
                      path));
    }
    const bool is_program = content == hash ? piece.is_executable : content.starts_with("program");
    fchmod(file.get(), is_program ? 0755 : 0644);
    // make decides by the files' times.
    constexpr std::int64_t second = 1'000'000'000;
    const timespec modified{piece.modified_ns / second, piece.modified_ns % second};
    futimens(file.get(), std::array{modified, modified}.data());
  }

  const FileList& list_;
  fs::path base_;
  fs::path bounds_;
};

// A `read` path such as ../data leads out of the config's folder. So its stand-in lies as deep as
// such paths climb, under the names that the real one has.
fs::path nesting_for(const Manifest& manifest, const fs::path& runners_folder) {
  std::ptrdiff_t climbs = 0;
  for (const std::string& typed : manifest.read) {
    const fs::path path = fs::path(typed).lexically_normal();
    climbs = std::max(climbs, std::count(path.begin(), path.end(), fs::path("..")));
  }
  fs::path nesting;
  for (fs::path above = runners_folder; climbs > 0; --climbs, above = above.parent_path()) {
    const fs::path name = above.has_filename() ? above.filename() : fs::path("root");
    nesting = nesting.empty() ? name : name / nesting;
  }
  return nesting;
}

}  // namespace

Cache::Cache(const fs::path& folder, const Terms& terms, const Layers& layers)
    : builder_(terms.match.limits, paths_in_cache(folder, terms), layers) {}

fs::path Cache::default_folder() {
  const char* caches = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if ((caches == nullptr || *caches != '/') && home == nullptr) {
    refuse("HOME is not set, so give the worker a folder with --cache");
  }
  const fs::path parent = caches != nullptr && *caches == '/' ? caches : fs::path(home) / ".cache";
  return parent / "snakeladder" / host_name();
}

Contestant Cache::prepare(const Offer& offer, const Fetch& fetch) {
  const Manifest manifest = Manifest::from_text(offer.manifest);
  if (manifest.command.empty()) {
    throw MalformedMessage("an offer has no command");
  }
  TournamentPaths paths = builder_.paths();
  // A bot with a `dir` may open its `read` files by the paths that they have on the runner's
  // machine.
  const bool stays_in_place = manifest.has_dir && has_read_files_in_place(offer, manifest);
  paths.folder =
      stays_in_place ? paths.runners_folder : folder_with_read_files(offer, manifest, fetch);
  const auto fill = [&](const fs::path& folder) {
    if (manifest.has_dir) {
      fs::create_directories(folder / frozen_dir);
    }
    ListWriter(manifest.files, folder, folder).write({offer.number, false}, fetch);
    return true;
  };
  return builder_.receive(offer.name, manifest, offer.options, paths, fill);
}

bool Cache::has_read_files_in_place(const Offer& offer, const Manifest& manifest) const {
  TournamentPaths paths = builder_.paths();
  paths.folder = paths.runners_folder;
  std::error_code closed;
  if (manifest.read.empty() || !fs::is_directory(paths.folder, closed)) {
    return false;
  }
  ReadInventory inventory(manifest.read, paths);
  return inventory.contents(builder_.store(), ReadInventory::NewHashes::remember).hash ==
         offer.options.read_hash;
}

fs::path Cache::folder_with_read_files(const Offer& offer, const Manifest& manifest,
                                       const Fetch& fetch) {
  const fs::path nesting = nesting_for(manifest, builder_.paths().runners_folder);
  const fs::path parent = private_folder(builder_.paths().folder / "read");
  const fs::path folder = parent / version_of_text(offer.read_list + nesting.string());
  const std::lock_guard lock(fetching_read_files_);
  const FileList list = list_from_text(offer.read_list);
  // A cleaner of scratch space may have removed some of the files.
  const auto is_there = [&](const auto& entry) {
    return entry.first.starts_with('/') ||
           fs::exists(fs::symlink_status(folder / nesting / entry.first));
  };
  if (fs::exists(folder) && !std::ranges::all_of(list, is_there)) {
    remove_tree(folder);
  }
  if (!fs::exists(folder)) {
    const TemporaryFolder draft(parent, "draft-");
    const fs::path files = draft.path() / "files";
    fs::create_directories(files / nesting);
    ListWriter(list, files / nesting, files).write({offer.number, true}, fetch);
    // Another worker may have been quicker, and then its copy is as good.
    std::error_code is_taken;
    fs::rename(files, folder, is_taken);
  }
  return fs::canonical(folder / nesting);
}

}  // namespace snakeladder
