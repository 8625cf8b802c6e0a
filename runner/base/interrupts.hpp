#pragma once

#include <csignal>
#include <exception>

namespace snakeladder {

constexpr int interrupted_status = 130;

// How the process outside the namespaces hands an interrupt to the one inside.
constexpr int forwarded_interrupt = SIGUSR1;

// This is thrown out of work that an interrupt has abandoned.
struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

// Whether SIGHUP counts as an interrupt, which it does not under nohup.
bool hangup_interrupts();

// From now on SIGINT, SIGTERM and a first SIGHUP are counted. One that abandons the work leaves it
// a second to unwind, and then ends the process.
void catch_interrupts();

bool interrupt_arrived();
// Throws Interrupted if work in progress is to be dropped.
void abandon_if_interrupted();

// After this call the first interrupt only asks to stop, and the second abandons.
void finish_work_on_first_interrupt();

}  // namespace snakeladder
