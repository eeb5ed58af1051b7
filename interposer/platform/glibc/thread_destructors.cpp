// Runs the destructors of the shim's thread-local objects while the thread's context can still be read. A
// libstdc++ that was built for glibc 2.17 would run them after the thread's other clean-up, on any glibc.
#include <pthread.h>

#include <cstdlib>
#include <new>

// From glibc 2.18 on.
extern "C" [[gnu::weak, gnu::visibility("default")]] int __cxa_thread_atexit_impl(void (*)(void*), void*,
                                                                                  void*);

namespace glstatewatch {
namespace {

struct ThreadDestructor {
  void (*destroy)(void*);
  void* object;
  ThreadDestructor* earlier;
};

constinit thread_local ThreadDestructor* last_thread_destructor = nullptr;

void run_thread_destructors() {
  while (const ThreadDestructor* last = last_thread_destructor) {
    last_thread_destructor = last->earlier;
    last->destroy(last->object);
    delete last;
  }
}

pthread_key_t thread_destructors_key() {
  static const pthread_key_t kKey = [] {
    pthread_key_t key{};
    pthread_key_create(&key, [](void*) { run_thread_destructors(); });
    return key;
  }();
  return kKey;
}

// Keys are destroyed in the order in which they were made.
[[gnu::constructor]] void make_thread_destructors_key() {
  if (__cxa_thread_atexit_impl == nullptr) thread_destructors_key();
}

}  // namespace

extern "C" [[gnu::used]] int __cxa_thread_atexit(void (*destroy)(void*), void* object,
                                                 void* library) noexcept {
  if (__cxa_thread_atexit_impl != nullptr) return __cxa_thread_atexit_impl(destroy, object, library);
  // For the thread that calls exit. Registered this late, it runs before the driver's handlers.
  [[maybe_unused]] static const int kRegistered = std::atexit(run_thread_destructors);
  auto* added = new (std::nothrow) ThreadDestructor{destroy, object, last_thread_destructor};
  if (added == nullptr) return -1;
  last_thread_destructor = added;
  return pthread_setspecific(thread_destructors_key(), added);
}

}  // namespace glstatewatch
