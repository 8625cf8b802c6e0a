#include "runner/submissions/archive_damage.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <functional>
#include <optional>
#include <utility>

#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/submissions/open_archive.hpp"

namespace snakeladder {
namespace {

constexpr const char* bad_stream = "its compressed data is cut short, or has a wrong checksum";

// `read` fills a buffer from the uncompressed stream. It returns 0 at the end, and less on an
// error.
std::string damage_of_stream(const std::function<std::int64_t(std::span<char>)>& read,
                             std::int64_t entries_end) {
  // A tar ends in at least one block of zeros. The upper limit keeps an endless stream short.
  constexpr std::int64_t least_padding = 512;
  constexpr std::int64_t most_padding = 16 << 20;
  std::array<char, 65536> buffer;
  std::int64_t position = 0;
  for (std::int64_t size = read(buffer); size != 0; size = read(buffer)) {
    abandon_if_interrupted();
    if (size < 0) {
      return bad_stream;
    }
    const std::string_view bytes(buffer.data(), size);
    const auto of_entries = std::clamp<std::int64_t>(entries_end - position, 0, size);
    position += size;
    if (bytes.find_first_not_of('\0', of_entries) != std::string_view::npos ||
        position > entries_end + most_padding) {
      return "it goes on after its end";
    }
  }
  return position < entries_end + least_padding ? "it is cut short" : "";
}

// Returns fewer bytes if the file ends before them.
std::string bytes_at(std::ifstream& file, std::int64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  file.clear();
  bytes.resize(file.seekg(offset).read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

// Reads a little-endian number of up to seven bytes. Those that are missing count as zeros.
std::int64_t number_at(std::string_view bytes, std::size_t offset, std::size_t width) {
  std::int64_t number = 0;
  for (std::size_t at = std::min(offset + width, bytes.size()); at > offset; --at) {
    number = number * 256 + static_cast<unsigned char>(bytes[at - 1]);
  }
  return number;
}

struct ZipDirectory {
  std::int64_t position;
  std::int64_t stated_offset;
};

// The directory lies right before the end record, or before that of zip64 if there is one. Gives
// nothing if that record is not of the usual size. Section 4.3.14 of APPNOTE.TXT has its offsets.
std::optional<ZipDirectory> directory_of_zip(std::ifstream& zip, std::int64_t end_record) {
  constexpr std::int64_t locator_size = 20;
  constexpr std::int64_t record_size = 56;
  if (bytes_at(zip, end_record - locator_size, 4) != "PK\6\7") {
    const std::string record = bytes_at(zip, end_record, 22);
    return ZipDirectory{end_record - number_at(record, 12, 4), number_at(record, 16, 4)};
  }
  const std::int64_t start = end_record - locator_size - record_size;
  const std::string record = bytes_at(zip, start, record_size);
  if (!record.starts_with("PK\6\6")) {
    return std::nullopt;
  }
  return ZipDirectory{start - number_at(record, 40, 7), number_at(record, 48, 7)};
}

struct RarBlock {
  std::int64_t header_size = 0;
  std::int64_t data_size = 0;
  bool is_end = false;
  std::optional<std::int64_t> checksum_of_stored{};  // Only a file without compression has this.
};

RarBlock block_of_rar_4(std::string_view header) {
  constexpr int file_type = 0x74;
  constexpr int end_type = 0x7b;
  constexpr int data_flag = 0x8000;
  constexpr int stored_method = 0x30;
  const std::int64_t type = number_at(header, 2, 1);
  const bool has_data = (number_at(header, 3, 2) & data_flag) != 0;
  RarBlock block{number_at(header, 5, 2), has_data ? number_at(header, 7, 4) : 0, type == end_type};
  if (type == file_type && number_at(header, 25, 1) == stored_method) {
    block.checksum_of_stored = number_at(header, 16, 4);
  }
  return block;
}

RarBlock block_of_rar_5(std::string_view header) {
  constexpr int file_type = 2;
  constexpr int end_type = 5;
  constexpr int extras_flag = 1;
  constexpr int data_flag = 2;
  constexpr int time_flag = 2;
  constexpr int checksum_flag = 4;
  constexpr int method_bits = 0x380;
  // The header's own checksum comes first. The numbers after it have seven bits in each byte, and
  // the eighth says that another byte follows.
  std::size_t at = 4;
  const auto next_number = [&] {
    std::int64_t number = 0;
    std::int64_t byte = 0x80;
    for (int shift = 0; byte >= 0x80; shift += 7) {
      byte = number_at(header, at++, 1);
      number |= shift < 56 ? (byte & 0x7f) << shift : 0;
    }
    return number;
  };
  RarBlock block{next_number()};
  block.header_size += static_cast<std::int64_t>(at);
  const std::int64_t type = next_number();
  const std::int64_t flags = next_number();
  if ((flags & extras_flag) != 0) {
    next_number();
  }
  block.data_size = (flags & data_flag) != 0 ? next_number() : 0;
  block.is_end = type == end_type;
  const std::int64_t file_flags = next_number();
  if (type != file_type || (file_flags & checksum_flag) == 0) {
    return block;
  }
  // The file's size, its mode and maybe its time stand before its checksum.
  next_number();
  next_number();
  at += (file_flags & time_flag) != 0 ? 4 : 0;
  const std::int64_t checksum = number_at(header, at, 4);
  at += 4;
  if ((next_number() & method_bits) == 0 && block.data_size > 0) {
    block.checksum_of_stored = checksum;
  }
  return block;
}

}  // namespace

std::string damage_of_tar(const fs::path& file, bool is_gzip, std::int64_t entries_end) {
  if (is_gzip) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(file.c_str(), "rbe"), gzclose);
    const auto read = [&](std::span<char> buffer) {
      const int size = gzread(stream.get(), buffer.data(), buffer.size());
      // For a stream that is cut short, gzread only reports the end.
      int status = Z_OK;
      gzerror(stream.get(), &status);
      return status == Z_OK ? size : -1;
    };
    return damage_of_stream(read, entries_end);
  }
  const OpenArchive stream = open_archive(file, {archive_read_support_format_raw});
  if (archive_entry* entry = nullptr;
      archive_read_next_header(stream.get(), &entry) != ARCHIVE_OK) {
    return bad_stream;
  }
  const auto read = [&](std::span<char> buffer) {
    return archive_read_data(stream.get(), buffer.data(), buffer.size());
  };
  return damage_of_stream(read, entries_end);
}

// The offsets are those of the end record, the central directory and the local headers, in sections
// 4.3.16, 4.3.12 and 4.3.7 of PKWARE's APPNOTE.TXT.
std::string damage_of_zip(const fs::path& file) {
  constexpr std::int64_t longest_end = 22 + 0xffff;
  constexpr std::int64_t in_zip64_record = 0xffff'ffff;
  std::ifstream zip(file);
  const auto tail_starts =
      std::max<std::int64_t>(std::int64_t(fs::file_size(file)) - longest_end, 0);
  const std::string tail = bytes_at(zip, tail_starts, longest_end);
  const std::size_t end = tail.rfind("PK\5\6");
  const std::int64_t end_record = tail_starts + static_cast<std::int64_t>(end);
  const std::optional<ZipDirectory> directory = directory_of_zip(zip, end_record);
  // The checksums of the contents have to do then.
  if (!directory) {
    return {};
  }
  // The offsets do not count bytes that were put before the zip.
  const std::int64_t shift = directory->position - directory->stated_offset;
  std::int64_t at = directory->position;
  for (std::int64_t left = number_at(tail, end + 10, 2); left > 0; --left) {
    const std::string central = bytes_at(zip, at, 46);
    const std::string name = bytes_at(zip, at + 46, number_at(central, 28, 2));
    const std::int64_t offset = number_at(central, 42, 4);
    const std::string local = bytes_at(zip, shift + offset, 30);
    const bool is_as_listed = number_at(local, 8, 2) == number_at(central, 10, 2) &&
                              bytes_at(zip, shift + offset + 30, number_at(local, 26, 2)) == name;
    // A zip with more entries than its end record can count says 0xffff.
    if (central.starts_with("PK\6\6")) {
      break;
    }
    if (!central.starts_with("PK\1\2") || (offset != in_zip64_record && !is_as_listed)) {
      return "its list of files does not match its files";
    }
    at += 46 + std::ssize(name) + number_at(central, 30, 2) + number_at(central, 32, 2);
  }
  return {};
}

std::string damage_of_rar(const fs::path& file, bool is_version_5) {
  constexpr std::int64_t piece_size = 65536;
  constexpr std::int64_t signature_of_version_5 = 8;
  const auto size = static_cast<std::int64_t>(fs::file_size(file));
  std::ifstream rar(file);
  for (std::int64_t at = is_version_5 ? signature_of_version_5 : 0;;) {
    const std::string header = bytes_at(rar, at, 128);
    const RarBlock block = is_version_5 ? block_of_rar_5(header) : block_of_rar_4(header);
    if (block.header_size < 7 || block.data_size > size - at - block.header_size) {
      return "it is cut short";
    }
    if (block.is_end) {
      return {};
    }
    const std::int64_t data = at + block.header_size;
    at = data + block.data_size;
    if (!block.checksum_of_stored) {
      continue;
    }
    uLong checksum = 0;
    for (std::int64_t next = data; next < at; next += piece_size) {
      const std::string piece = bytes_at(rar, next, std::min(at - next, piece_size));
      checksum = crc32(checksum, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
    }
    if (std::cmp_not_equal(checksum, *block.checksum_of_stored)) {
      return "a file in it has a wrong checksum";
    }
  }
}

}  // namespace snakeladder
