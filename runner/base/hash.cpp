#include "runner/base/hash.hpp"

#include <fcntl.h>
#include <sodium.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace snakeladder {
namespace {

using Digest = std::array<unsigned char, 32>;

class Hasher {
 public:
  Hasher() {
    // This call picks the fastest code for this processor.
    [[maybe_unused]] static const int ready = sodium_init();
    crypto_generichash_init(&state_, nullptr, 0, Digest().size());
  }

  Hasher& add(std::string_view bytes) {
    crypto_generichash_update(&state_, reinterpret_cast<const unsigned char*>(bytes.data()),
                              bytes.size());
    return *this;
  }

  Digest digest() {
    Digest bytes{};
    crypto_generichash_final(&state_, bytes.data(), bytes.size());
    return bytes;
  }

  std::string hex() {
    const Digest bytes = digest();
    std::array<char, 2 * sizeof bytes + 1> text{};
    return sodium_bin2hex(text.data(), text.size(), bytes.data(), bytes.size());
  }

 private:
  crypto_generichash_state state_{};
};

}  // namespace

std::string hash_of_text(std::string_view text) { return Hasher().add(text).hex(); }

std::string hash_of_file(const fs::path& file) {
  const Descriptor fd = Descriptor::open(file, O_RDONLY | O_NONBLOCK);
  Hasher hasher;
  std::array<char, 65536> buffer;
  while (true) {
    const ssize_t size = read(fd.get(), buffer.data(), buffer.size());
    if (size == 0) {
      return hasher.hex();
    }
    if (size < 0) {
      throw_errno("cannot read " + file.string());
    }
    hasher.add({buffer.data(), static_cast<std::size_t>(size)});
  }
}

std::uint64_t hash_as_number(std::string_view text) {
  std::uint64_t number = 0;
  std::memcpy(&number, Hasher().add(text).digest().data(), sizeof number);
  return number;
}

}  // namespace snakeladder
