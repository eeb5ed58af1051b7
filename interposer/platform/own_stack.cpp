#include "platform/own_stack.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

// Each CPU's folder defines it.
extern "C" void glstatewatch_call_on_stack(void* argument, void (*work)(void*), void* top);

namespace glstatewatch {
namespace {

// Enough for a driver that compiles a shader in a call of the shim's. Only what is used takes memory.
constexpr std::size_t kOwnStackBytes = std::size_t{4} << 20U;
constexpr std::size_t kGuardBytes = std::size_t{64} << 10U;
constexpr std::size_t kRoomBytes = std::size_t{256} << 10U;
constexpr std::size_t kKernelSignalSetBytes = 8;

constinit thread_local char* own_stack = nullptr;
constinit thread_local bool in_use = false;
constinit thread_local bool surveyed = false;

void survey_thread_stack(void* /*unused*/) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* start = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &start, &size);
  pthread_attr_destroy(&attributes);
  thread_stack = {reinterpret_cast<std::uintptr_t>(start), size};
  if (size > kRoomBytes) roomy_part = {thread_stack.start + kRoomBytes, size - kRoomBytes};
}

bool map_own_stack() {
  void* memory = mmap(nullptr, kOwnStackBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return false;
  mprotect(memory, kGuardBytes, PROT_NONE);
  own_stack = static_cast<char*>(memory);
  return true;
}

// With signals held back, so that no handler finds a thread with a roomy stack away from it.
[[gnu::noinline]] void survey() {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  glstatewatch_call_on_stack(nullptr, survey_thread_stack, own_stack + kOwnStackBytes);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

}  // namespace

void run_with_room(void (*work)(void*), void* argument) {
  const int program_errno = errno;
  const bool available = !in_use && (own_stack != nullptr || map_own_stack());
  if (available && !std::exchange(surveyed, true)) survey();
  errno = program_errno;
  if (!available || roomy_part.holds(&program_errno)) return work(argument);
  in_use = true;
  glstatewatch_call_on_stack(argument, work, own_stack + kOwnStackBytes);
  in_use = false;
}

void free_own_stack() {
  if (own_stack != nullptr && !in_use) munmap(std::exchange(own_stack, nullptr), kOwnStackBytes);
}

// The kernel copies the set before it rejects the request, so the error tells whether it could be read.
bool is_in_place(const Link& link) {
  const bool readable =
      syscall(SYS_rt_sigprocmask, -1, link.slot, nullptr, kKernelSignalSetBytes) != 0 && errno != EFAULT;
  return readable && link.is_unchanged();
}

}  // namespace glstatewatch
