#include "platform/system.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "platform/definitions.hpp"
#include "report/files.hpp"

namespace glstatewatch {

std::vector<std::string> command_line() {
  std::vector<std::string> words;
  if (access("/proc/self/cmdline", R_OK) != 0) return words;
  const std::string text = report::read_file("/proc/self/cmdline");
  for (std::size_t at = 0; at < text.size(); at += words.back().size() + 1) words.emplace_back(&text[at]);
  return words;
}

void at_process_exit(void (*handler)(int)) {
  on_exit([](int status, void* given) { reinterpret_cast<void (*)(int)>(given)(status); },
          reinterpret_cast<void*>(handler));
}

void end_process_now(int status) {
  reinterpret_cast<void (*)(int)>(next_definition_at_start("_exit"))(status);
  __builtin_unreachable();
}

void interrupt_thread(pthread_t thread, void (*work)()) {
  static void (*asked_for)() = nullptr;
  static sem_t done;
  asked_for = work;
  sem_init(&done, 0, 0);
  struct sigaction action{};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int) {
    const int program_errno = errno;
    asked_for();
    sem_post(&done);
    errno = program_errno;
  };
  if (sigaction(SIGRTMAX, &action, nullptr) != 0 || pthread_kill(thread, SIGRTMAX) != 0) return;
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  ++deadline.tv_sec;
  while (sem_timedwait(&done, &deadline) != 0 && errno == EINTR) {
  }
}

void start_quiet_thread(const char* name, void (*body)()) {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  const auto start = [](void* given) -> void* { return reinterpret_cast<void (*)()>(given)(), nullptr; };
  if (pthread_t thread{}; pthread_create(&thread, nullptr, start, reinterpret_cast<void*>(body)) == 0) {
    pthread_setname_np(thread, name);
    pthread_detach(thread);
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

}  // namespace glstatewatch
