#include "dispatch/lifetime.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "contexts/registry.hpp"
#include "findings/upkeep.hpp"
#include "platform/system.hpp"
#include "regions/run_stack.hpp"
#include "regions/selection.hpp"
#include "runs/events.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

void close_runs(Thread& thread) {
  announce(ThreadEnding{thread});
  abandon_runs(thread);
}

void end_thread(void* data) {
  unwatched([&] {
    auto* thread = static_cast<Thread*>(data);
    close_runs(*thread);
    thread->ledger->give_back();
    delete thread;
    current_thread = nullptr;
    keep_report_fresh();
  });
}

void at_exit(int status) {
  bool fails = false;
  unwatched([&] {
    if (current_thread != nullptr) close_runs(*current_thread);
    fails = finish_report(Journal::Ending::exited);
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
  unwatched([] {
    start_report_of_child();
    Thread* thread = current_thread;
    if (thread == nullptr) return;
    abandon_runs(*thread);
    thread->ledger = &Ledger::borrow();
    thread->stacks = {};
    announce(StacksForgotten{*thread});
    thread->unreported_context = true;
    announce(Forked{*thread});
  });
}

// Registered this early, the exit handler runs after all of the program's.
[[gnu::constructor]] void start() {
  unwatched([] {
    start_clock();
    at_process_exit(at_exit);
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
  current_thread->next_serial = ++threads << 40U;
  pthread_setspecific(kKey, current_thread);
  return *current_thread;
}

}  // namespace glstatewatch
