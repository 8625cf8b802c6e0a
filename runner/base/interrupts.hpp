#pragma once

#include <csignal>
#include <exception>

namespace snakeladder {

constexpr int interrupted_status = 130;

// With this signal the process outside the namespaces hands an interrupt to the one inside.
constexpr int forwarded_interrupt = SIGUSR1;

// This is thrown out of work that an interrupt has abandoned.
struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

// Whether SIGHUP counts as an interrupt, which it does not under nohup.
bool hangup_interrupts();

// Starts to count SIGINT, SIGTERM and a first SIGHUP as interrupts. The first interrupt abandons
// the work: the process gets a second to unwind, and is then ended.
void catch_interrupts();

bool interrupt_arrived();
// Throws Interrupted if work in progress is to be dropped.
void abandon_if_interrupted();

// After this call the first interrupt only asks to stop, and the second abandons.
void finish_work_on_first_interrupt();

}  // namespace snakeladder
