#include "dispatch/lifetime.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <thread>

#include "contexts/registry.hpp"
#include "dispatch/plan.hpp"
#include "regions/run_stack.hpp"
#include "regions/selected_code.hpp"
#include "support/options.hpp"

namespace glstatewatch {

constinit thread_local Thread* current_thread = nullptr;

namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kRefreshInterval = std::chrono::milliseconds(250);

constinit std::atomic<bool> refresher_running = false;
constinit std::atomic<bool> uses_gl = false;

Clock::time_point deadline() {
  static const Clock::time_point kStart = Clock::now();
  if (options().timeout == 0) return Clock::time_point::max();
  return kStart +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(options().timeout));
}

// For work of the shim's that no hook has started.
template <class Work>
void unwatched(Work work) noexcept {
  const int program_errno = errno;
  Arming* const arming = std::exchange(glstatewatch_arming, &nothing_armed);
  try {
    work();
  } catch (const std::exception& problem) {
    give_up(problem.what());
  }
  // The next call works out what to arm.
  glstatewatch_arming = arming == &nothing_armed ? arming : &everything_armed;
  errno = program_errno;
}

// It ends when there is nothing to do, so that it never keeps a process alive.
void refresh_until_idle() {
  for (bool busy = true; busy || options().timeout != 0;) {
    std::this_thread::sleep_until(std::min(Clock::now() + kRefreshInterval, deadline()));
    if (Clock::now() >= deadline()) stop_process();
    busy = journal().refresh();
  }
  refresher_running = false;
  // A count may have changed just as it was found idle.
  std::this_thread::sleep_for(kRefreshInterval);
  journal().refresh();
}

[[gnu::noinline]] void start_refresher() {
  if (!uses_gl || refresher_running.exchange(true)) return;
  // The program's signals are for its own threads.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  pthread_t thread{};
  if (pthread_create(
          &thread, nullptr, [](void*) -> void* { return unwatched(refresh_until_idle), nullptr; }, nullptr) ==
      0) {
    pthread_setname_np(thread, "glstatewatch");
    pthread_detach(thread);
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

void end_thread(void* data) {
  unwatched([&] {
    auto* thread = static_cast<Thread*>(data);
    report_left_open(*thread);
    thread->ledger->give_back();
    delete thread;
    current_thread = nullptr;
    keep_report_fresh();
  });
}

bool finish(Journal::Ending ending) {
  if (!uses_gl) return false;
  note_unmatched_patterns();
  return journal().finish(ending);
}

void at_exit(int status, void* /*unused*/) {
  bool fails = false;
  unwatched([&] {
    if (current_thread != nullptr) report_left_open(*current_thread);
    fails = finish(Journal::Ending::exited);
  });
  if (!fails || status != 0 || !options().exit_code) return;
  std::fflush(nullptr);
  _exit(*options().exit_code);
}

std::array<std::mutex*, 4> global_locks() {
  return {&journal().mutex, &context_registry().mutex, &patterns_mutex(), &modules_mutex()};
}

void before_fork() {
  for (std::mutex* lock : global_locks()) lock->lock();
}

void after_fork() {
  for (std::mutex* lock : global_locks()) lock->unlock();
}

// The child keeps its context, but none of what the parent has counted or has open.
void after_fork_in_child() {
  after_fork();
  refresher_running = uses_gl = false;
  unwatched([] {
    start_new_journal();
    Thread* thread = current_thread;
    if (thread == nullptr) return;
    abandon_runs(*thread);
    thread->ledger = &Ledger::borrow();
    thread->stacks = {};
    if (thread->host_calls) *thread->host_calls = {};
    thread->unreported_context = true;
    if (thread->context) thread->context->live_leaks.clear();
  });
}

// Registered this early, the exit handler runs after all of the program's.
[[gnu::constructor]] void start() {
  unwatched([] {
    deadline();
    on_exit(at_exit, nullptr);
  });
}

}  // namespace

Thread& new_thread() {
  static const pthread_key_t kKey = [] {
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
    pthread_key_t key{};
    pthread_key_create(&key, end_thread);
    return key;
  }();
  static constinit std::atomic<std::uint64_t> threads = 0;
  current_thread = new Thread;
  if (options().selects_code()) current_thread->host_calls = std::make_unique<HostCalls>();
  glstatewatch_host_calls = current_thread->host_calls.get();
  current_thread->next_serial = ++threads << 40U;
  pthread_setspecific(kKey, current_thread);
  return *current_thread;
}

void note_context(Context& context) {
  if (std::exchange(context.noted_in, &journal()) == &journal()) return;
  journal().add_context(context.info);
  uses_gl = true;
  keep_report_fresh();
}

void keep_report_fresh() {
  if (!refresher_running.load(std::memory_order_relaxed)) start_refresher();
}

void judge_pending_run_at_thread_exit() {
  struct AtExit {
    AtExit() = default;
    AtExit(const AtExit&) = delete;
    AtExit& operator=(const AtExit&) = delete;
    ~AtExit() {
      Thread* thread = current_thread;
      const bool pending = thread != nullptr && thread->selected_run != nullptr &&
                           thread->runs[thread->depth - 1].get() == thread->selected_run;
      if (pending) unwatched([&] { end_run(*thread, *thread->selected_run); });
    }
  };
  thread_local const AtExit at_exit;
}

void stop_process() {
  const bool fails = finish(Journal::Ending::stopped);
  // Another thread may hold the stream for good.
  if (ftrylockfile(stdout) == 0) std::fflush(stdout);
  _exit(fails ? options().exit_code.value_or(0) : 0);
}

void give_up(const char* cause) noexcept {
  try {
    journal().truncate(std::string("a thread is no longer watched after an internal error: ") + cause);
  } catch (const std::exception&) {
    return;  // With no memory left, nothing can be said.
  }
}

}  // namespace glstatewatch
