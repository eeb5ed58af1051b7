// POSIX threads, since <thread> takes longer to compile and lint than a whole test program.
#pragma once

#include <pthread.h>

#include "cases.hpp"

// Runs body(0) to body(count - 1) side by side, and waits for them.
inline void run_threads(int count, void (*body)(int)) {
  struct Worker {
    pthread_t thread;
    void (*run)(int);
    int index;
  };
  constexpr int kMaxThreads = 8;
  cases::require(count <= kMaxThreads, "at most 8 threads");
  Worker workers[kMaxThreads];
  const auto start = [](void* opaque) -> void* {
    const auto* worker = static_cast<const Worker*>(opaque);
    worker->run(worker->index);
    return nullptr;
  };
  for (int index = 0; index < count; ++index) {
    workers[index] = {{}, body, index};
    cases::require(pthread_create(&workers[index].thread, nullptr, start, &workers[index]) == 0, "a thread");
  }
  for (int index = 0; index < count; ++index) pthread_join(workers[index].thread, nullptr);
}
