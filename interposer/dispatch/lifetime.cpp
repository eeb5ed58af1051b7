#include "dispatch/lifetime.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "contexts/registry.hpp"
#include "dispatch/sites.hpp"
#include "findings/upkeep.hpp"
#include "parties/roster.hpp"
#include "platform/own_stack.hpp"
#include "platform/system.hpp"
#include "platform/unwinding.hpp"
#include "regions/pending_runs.hpp"
#include "regions/run_stack.hpp"
#include "regions/selection.hpp"
#include "runs/events.hpp"
#include "support/heap.hpp"

namespace glstatewatch {
namespace {

void close_runs(Thread& thread) {
  announce(ThreadEnding{thread});
  abandon_runs(thread);
}

void note_stuck_thread() {
  journal().gap("a thread was not watched to its end, since it never came back from inside the shim");
}

void end_thread(void* data) {
  const bool in_shim = glstatewatch_arming == &kNothingArmed;
  announce(RunsNeeded{});
  with_room([&] {
    unwatched([&] {
      auto* thread = static_cast<Thread*>(data);
      if (in_shim) note_stuck_thread();
      close_runs(*thread);
      thread->ledger->give_back();
      forget_sites();
      delete thread;
      current_thread = nullptr;
      keep_report_fresh();
    });
  });
  free_own_stack();
}

// A program may end in a signal handler, at any point in the shim, the driver or malloc. What cannot then be
// done safely is left undone, and the report says so by being unfinished or by a gap.
int end_report(Journal::Ending ending, int status) {
  if (!has_report() || Mutex::any_held_by_this_thread()) return status;
  const bool in_shim = glstatewatch_arming == &kNothingArmed;
  with_room([&] {
    const Interrupted interrupted = what_is_interrupted();
    if (interrupted == Interrupted::allocator) return;
    announce(RunsNeeded{});
    unwatched([&] {
      if (interrupted == Interrupted::nothing && in_shim) note_stuck_thread();
      if (interrupted == Interrupted::nothing && !in_shim && current_thread != nullptr) {
        end_pending_run(*current_thread);
        if (ending == Journal::Ending::exited) close_runs(*current_thread);
      }
      status = finish_report(ending, status);
    });
  });
  return status;
}

void at_exit(int status) {
  const int verdict = end_report(Journal::Ending::exited, status);
  if (verdict == status) return;
  std::fflush(nullptr);
  end_process_now(verdict);
}

std::array<Mutex*, 6> global_locks() {
  return {&parties::roster_mutex(), &journal().mutex, &registry().mutex,
          &patterns_mutex(),        &modules_mutex(), &heap_mutex()};
}

void before_fork() {
  for (Mutex* lock : global_locks()) lock->lock();
}

void after_fork() {
  for (Mutex* lock : global_locks()) lock->unlock();
}

// The child keeps its context, but none of what the parent has counted or has open.
void after_fork_in_child() {
  after_fork();
  announce(RunsNeeded{});
  unwatched([] {
    start_report_of_child();
    Thread* thread = current_thread;
    if (thread == nullptr) return;
    abandon_runs(*thread);
    thread->ledger = &Ledger::borrow();
    forget_sites();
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
    std::at_quick_exit([] { end_report(Journal::Ending::left, 0); });
  });
}

}  // namespace

int leave_process(int status) { return end_report(Journal::Ending::left, status); }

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
