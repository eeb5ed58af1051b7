#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace glstatewatch {

// For a few instructions that are seldom contended, at half the cost of a std::mutex. A waiter sleeps, since
// a real-time thread that yielded would starve the holder.
class BriefMutex {
 public:
  void lock() {
    while (taken_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
      wait();
    }
  }

  void unlock() { taken_.store(false, std::memory_order_release); }

 private:
  [[gnu::cold, gnu::noinline]] void wait() const {
    constexpr int kLooks = 2000;
    for (int look = 0; look < kLooks; ++look) {
      if (!taken_.load(std::memory_order_relaxed)) return;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(1));
  }

  std::atomic<bool> taken_ = false;
};

// For the locks that the end of the process needs. A signal handler may end the process on a thread that
// holds one, and must then not wait for it.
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
