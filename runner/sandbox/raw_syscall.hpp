#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>

#include <atomic>
#include <cstddef>
#include <type_traits>

namespace snakeladder {

template <typename Value>
[[gnu::always_inline]] inline long to_register(Value value) {
  if constexpr (std::is_null_pointer_v<Value>) {
    return 0;
  } else if constexpr (std::is_pointer_v<Value>) {
    return reinterpret_cast<long>(value);
  } else {
    return static_cast<long>(value);
  }
}

// A system call that returns -errno. A keeper shares the runner's memory but has no thread-local
// storage of its own, so it cannot use the C library, which writes errno.
template <typename A = long, typename B = long, typename C = long, typename D = long,
          typename E = long>
[[gnu::always_inline]] inline long raw_syscall(long number, A a = 0, B b = 0, C c = 0, D d = 0,
                                               E e = 0) {
  const long first = to_register(a);
  const long second = to_register(b);
  const long third = to_register(c);
  const long fourth = to_register(d);
  const long fifth = to_register(e);
#if defined(__x86_64__)
  register long r10 asm("r10") = fourth;
  register long r8 asm("r8") = fifth;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8)
               : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x8 asm("x8") = number;
  register long x0 asm("x0") = first;
  register long x1 asm("x1") = second;
  register long x2 asm("x2") = third;
  register long x3 asm("x3") = fourth;
  register long x4 asm("x4") = fifth;
  asm volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4) : "memory");
  return x0;
#else
#error "snakeladder runs on x86-64 and Arm64"
#endif
}

// A latch that works between threads and processes that share memory. It is closed while its word
// is not 0, so the kernel can open it too (CLONE_CHILD_CLEARTID).
class Gate {
 public:
  void close() { word_.store(1); }

  void open() {
    word_.store(0);
    raw_syscall(SYS_futex, &word_, FUTEX_WAKE, 1);
  }

  void wait() {
    while (word_.load() != 0) {
      raw_syscall(SYS_futex, &word_, FUTEX_WAIT, 1);
    }
  }

  void* word() { return &word_; }

 private:
  std::atomic<int> word_{1};
};

}  // namespace snakeladder
