#pragma once

#include <functional>

#include "runner/base/descriptor.hpp"
#include "runner/sandbox/layers.hpp"

namespace snakeladder {

// Runs a trial in a forked process, so that whatever it changes is thrown away.
bool succeeds_in_child(const std::function<bool()>& trial);

// Does work in a forked process, which may enter the sandbox while this one stays outside. What it
// throws is thrown here: std::invalid_argument as it is, all else as std::runtime_error.
void run_apart(const std::function<void()>& work);

// Makes the runner process 1 of new namespaces. When process 1 dies, however it dies, the kernel
// kills every other, and all scratch space goes with the mounts. If the kernel refuses, it changes
// nothing and returns false.
bool enter_host_namespaces(const Layers& layers);

// A memory file system that exists only in the runner's mount namespace.
fs::path private_mounts_folder();

}  // namespace snakeladder
