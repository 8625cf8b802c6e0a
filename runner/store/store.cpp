#include "runner/store/store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <thread>

#include "runner/process/interrupts.hpp"
#include "runner/store/hash.hpp"
#include "runner/text/strings.hpp"

namespace snakeladder {
namespace {

// It is written last, so it also says that the copy is whole and built.
constexpr const char* manifest_name = "manifest.json";
constexpr int tries_while_files_change = 5;

Descriptor wait_for_lock(const fs::path& file) {
  Descriptor lock = Descriptor::open(file, O_RDWR | O_CREAT);
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) {
      throw_errno("cannot lock " + file.string());
    }
    abandon_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return lock;
}

}  // namespace

void write_file_whole(const fs::path& path, std::string_view text) {
  const fs::path draft = fmt::format("{}.{:08x}.new", path.string(), std::random_device()());
  try {
    write_all(Descriptor::open(draft, O_WRONLY | O_CREAT | O_EXCL).get(), text, path);
    fs::rename(draft, path);
  } catch (const std::exception&) {
    unlink(draft.c_str());
    throw;
  }
}

// Closed to other users, since it holds copies of files that may be.
void Store::make() const {
  if (mkdir(root_.c_str(), 0700) != 0 && errno != EEXIST) {
    throw_errno("cannot make the store " + root_.string());
  }
  for (const char* part : {"versions", "history", "locks"}) {
    fs::create_directories(root_ / part);
  }
}

Manifest Store::freeze(const BotSpec& spec, const Premises& premises, const Builder& build) const {
  for (int tries = 0; tries < tries_while_files_change; ++tries) {
    const Inventory inventory(spec, premises);
    Manifest manifest = inventory.manifest();
    const std::string version = manifest.version();
    const fs::path folder = folder_of(version);
    if (fs::exists(folder / manifest_name)) {
      return manifest;
    }
    make();
    const Descriptor lock = wait_for_lock(root_ / "locks" / version);
    if (fs::exists(folder / manifest_name)) {
      return manifest;
    }
    // Built where it will run, because some builds write their own path into their output.
    remove_tree(folder);
    fs::create_directories(folder);
    if (inventory.copy_to(folder).version() != version) {
      remove_tree(folder);
      continue;
    }
    if (!manifest.build.empty()) {
      build(manifest, folder);
    }
    write_file_whole(folder / manifest_name, manifest.to_text());
    return manifest;
  }
  throw BrokenBot("its files keep changing while they are copied; list such files in ignore");
}

std::optional<Manifest> Store::find(const std::string& version) const {
  const auto text = read_if_present((folder_of(version) / manifest_name).c_str());
  return text ? std::optional(Manifest::from_text(*text)) : std::nullopt;
}

// A name may hold any character, so it is no file name.
fs::path Store::history_file(const std::string& name) const {
  return root_ / "history" / hash_of_text(name).substr(0, 32);
}

std::vector<std::string> Store::history(const std::string& name) const {
  const std::string text = read_if_present(history_file(name).c_str()).value_or("");
  const auto lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

void Store::record(const std::string& name, const std::string& version) const {
  make();
  const Descriptor lock = wait_for_lock(root_ / "locks" / "history");
  std::vector<std::string> versions = history(name);
  std::erase(versions, version);
  versions.push_back(version);
  write_file_whole(history_file(name), joined(versions, "\n") + '\n');
}

}  // namespace snakeladder
