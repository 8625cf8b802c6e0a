// TBB orders the tasks that use one batch, worker slot or serial node. Its library is built without
// TSan, so these tell TSan of that order. In other builds they do nothing.
#pragma once

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace snakeladder {

#ifdef __SANITIZE_THREAD__
inline void hand_over(void* object) { __tsan_release(object); }
inline void take_over(void* object) { __tsan_acquire(object); }
#else
inline void hand_over(void* /*object*/) {}
inline void take_over(void* /*object*/) {}
#endif

// Takes an object over for as long as it lives.
class Turn {
 public:
  explicit Turn(void* object) : object_(object) { take_over(object_); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { hand_over(object_); }

 private:
  void* object_;
};

}  // namespace snakeladder
