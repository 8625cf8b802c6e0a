#include "runner/sandbox/this_machine.hpp"

#include <unistd.h>

#include <array>
#include <filesystem>

namespace snakeladder {

std::string host_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace snakeladder
