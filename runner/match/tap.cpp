#include "runner/match/tap.hpp"

#include <fcntl.h>
#include <fmt/format.h>

namespace snakeladder {
namespace {

constexpr std::array<const char*, 3> extensions{".in", ".out", ".err"};

std::string file_name_for(std::string_view bot) {
  std::string name(bot.substr(0, 60));
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '-') {
      letter = '_';
    }
  }
  return name;
}

}  // namespace

LogTap::LogTap(const fs::path& folder, std::size_t seat, std::string_view bot, bool label_ticks)
    : stem_(folder / fmt::format("{}-{}", seat, file_name_for(bot))), label_ticks_(label_ticks) {
  fs::create_directories(folder);
  for (std::size_t stream = 0; stream < files_.size(); ++stream) {
    files_[stream] = Descriptor::open(stem_ + extensions[stream], O_WRONLY | O_CREAT | O_TRUNC);
  }
}

void LogTap::heard(Stream stream, std::string_view bytes, int tick) {
  const auto which = static_cast<std::size_t>(stream);
  if (stream != Stream::input && sizes_[which] >= most_bytes) {
    return;
  }
  std::string labelled;
  if (stream == Stream::errors && label_ticks_) {
    for (const char byte : bytes) {
      if (at_line_start_) {
        labelled += fmt::format("[tick {}] ", tick);
      }
      labelled += byte;
      at_line_start_ = byte == '\n';
    }
    bytes = labelled;
  }
  sizes_[which] += bytes.size();
  write_all(files_[which].get(), bytes, stem_ + extensions[which]);
}

}  // namespace snakeladder
