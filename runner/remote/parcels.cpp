#include "runner/remote/parcels.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runner/bots/bot_store.hpp"
#include "runner/remote/audition.hpp"

namespace snakeladder {
namespace {

// A worker asks for the next part only when it has this one, so this bounds what is on the way.
constexpr std::size_t bytes_in_a_part = std::size_t{4} << 20U;
constexpr std::size_t pieces_in_a_part = 4096;

FilePiece read_piece(const fs::path& path, std::int64_t offset, std::size_t most) {
  // A build may have left a link or a pipe in a file's place.
  const Descriptor file = Descriptor::open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  struct stat status {};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    throw std::system_error(EINVAL, std::generic_category(), path.string() + " is no plain file");
  }
  std::string bytes(std::min<std::size_t>(std::max<std::int64_t>(status.st_size - offset, 0), most),
                    '\0');
  if (pread(file.get(), bytes.data(), bytes.size(), offset) != std::ssize(bytes)) {
    throw_errno("cannot read " + path.string());
  }
  const bool ends_file = offset + std::ssize(bytes) >= status.st_size;
  return {std::move(bytes), ends_file, (status.st_mode & S_IXUSR) != 0,
          status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

}  // namespace

std::vector<std::string> travelling_files(const FileList& list) {
  std::vector<std::string> files;
  for (const auto& [path, content] : list) {
    if (!path.starts_with('/') && content != folder_content && !content.starts_with(link_content)) {
      files.push_back(path);
    }
  }
  return files;
}

Parcel::Parcel(int number, Contestant bot) : bot_(std::move(bot)) {
  const BotStore store(bot_.store);
  const std::optional<Manifest> manifest = store.find(bot_.build);
  if (!manifest) {
    throw BrokenBot(fmt::format("{} cannot be sent, since {} has gone", bot_.name,
                                store.folder_of(bot_.build).string()));
  }
  const FileList read_list = store.read_list({bot_.build, bot_.options}).value_or(FileList());
  offer_ = {number, bot_.name, manifest->to_text(), text_of_list(read_list), bot_.options};
  build_files_ = travelling_files(manifest->files);
  read_files_ = travelling_files(read_list);
}

void Parcel::require_current() const {
  if (bot_.has_read_files()) {
    bot_.needed->require_read_files();
  }
}

bool Parcel::is_current() const {
  try {
    require_current();
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

Files Parcel::files_for(const Want& want) const {
  const std::vector<std::string>& paths = want.of_read_list ? read_files_ : build_files_;
  if (want.first_file >= std::ssize(paths)) {
    throw MalformedMessage("it asks for a file that was not offered");
  }
  const BotStore store(bot_.store);
  Files files{offer_.number};
  std::size_t room = bytes_in_a_part;
  std::int64_t offset = want.offset;
  for (const std::string& path : std::span(paths).subspan(want.first_file)) {
    const fs::path source = want.of_read_list ? fs::canonical(bot_.config_folder / path)
                                              : store.original_file(bot_.build, path);
    files.pieces.push_back(read_piece(source, offset, room));
    room -= files.pieces.back().bytes.size();
    offset = 0;
    if (room == 0 || files.pieces.size() == pieces_in_a_part) {
      break;
    }
  }
  // What was read of a changed file must not be sent, or the worker would be blamed for it.
  require_current();
  return files;
}

bool Parcel::works_here(const Scenario& scenario, const Limits& limits,
                        const Sandbox& sandbox) const {
  std::call_once(tried_, [&] {
    for (int audition = 0; audition < auditions_for_a_verdict && works_here_; ++audition) {
      works_here_ = failure_in_audition(bot_, scenario, limits, sandbox).empty();
    }
  });
  return works_here_;
}

const Parcel& Parcels::of(const Contestant& bot) {
  const std::lock_guard lock(mutex_);
  const auto number = static_cast<int>(by_version_.size());
  return by_version_.try_emplace(bot.version, number, bot).first->second;
}

}  // namespace snakeladder
