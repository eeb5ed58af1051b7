// The locks that the end of the process needs.
#pragma once

#include <mutex>

namespace glstatewatch {

// A signal handler may end the process on a thread that holds one, and must then not wait for it.
class Mutex {
 public:
  static bool any_held_by_this_thread() { return held != 0; }

  void lock() {
    held = held + 1;
    mutex_.lock();
  }

  void unlock() {
    mutex_.unlock();
    held = held - 1;
  }

 private:
  static inline constinit thread_local volatile int held = 0;

  std::mutex mutex_;
};

}  // namespace glstatewatch
