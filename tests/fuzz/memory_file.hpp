#pragma once

#include <sys/mman.h>

#include "runner/base/descriptor.hpp"

namespace snakeladder {

// The fuzzer's input as a file, so that it is decoded as a user's would be.
struct MemoryFile {
  MemoryFile(const std::uint8_t* data, std::size_t size) {
    write_all(fd.get(), {reinterpret_cast<const char*>(data), size}, "the input");
  }

  Descriptor fd{memfd_create("input", 0)};
  std::string path = "/proc/self/fd/" + std::to_string(fd.get());
};

}  // namespace snakeladder
