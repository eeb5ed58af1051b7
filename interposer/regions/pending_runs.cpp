#include "regions/pending_runs.hpp"

#include <list>

#include "platform/own_stack.hpp"
#include "platform/system.hpp"
#include "platform/unwinding.hpp"
#include "regions/run_stack.hpp"
#include "regions/selection.hpp"

namespace glstatewatch {
namespace {

struct Member {
  pthread_t thread = pthread_self();
  std::atomic<bool> pending = false;
};

// The threads that have run selected code. Under `patterns_mutex`.
std::list<Member>& members() {
  static auto& all = *new std::list<Member>;
  return all;
}

// A signal must not have come in the shim, in malloc or in the driver. Once the selected code has returned,
// the driver is idle: any call since would have ended the run.
void end_if_safe() {
  Thread* thread = current_thread;
  if (thread == nullptr || glstatewatch_arming == &kNothingArmed || Mutex::any_held_by_this_thread()) return;
  announce(RunsNeeded{});
  if (thread->top == nullptr) return;
  with_room([&] {
    const Interrupted interrupted = what_is_interrupted();
    const bool safe = interrupted == Interrupted::nothing || (interrupted == Interrupted::something &&
                                                              !will_return_to(thread->top->entered_by.value));
    if (safe) unwatched([&] { end_pending_run(*thread); });
  });
}

// Thread-local destructors run while the context can still be read, also in `exit`.
class Membership {
 public:
  Membership() {
    const std::scoped_lock lock(patterns_mutex());
    member_ = members().emplace(members().end());
    own = &*member_;
  }
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;
  ~Membership() {
    end_if_safe();
    own = nullptr;
    if (Mutex::any_held_by_this_thread() || what_is_interrupted() != Interrupted::nothing) return;
    const std::scoped_lock lock(patterns_mutex());
    members().erase(member_);
  }

  static inline constinit thread_local Member* own = nullptr;

 private:
  std::list<Member>::iterator member_;
};

}  // namespace

void PendingRuns::on(const RunBegan& event) {
  if (event.run.opener != Opener::selected_code) return;
  thread_local const Membership membership;
  note_pending(true);
}

void PendingRuns::on(const RunJudged& event) {
  if (event.run.opener == Opener::selected_code)
    note_pending(event.thread.depth > 1 && event.thread.runs[event.thread.depth - 2]->guest != nullptr);
}

void PendingRuns::note_pending(bool pending) {
  if (Membership::own != nullptr) Membership::own->pending.store(pending, std::memory_order_relaxed);
}

// Only its own thread can read a context. While the lock is held, no member's thread ends.
void PendingRuns::on(const ReportClosing& /*event*/) {
  const std::scoped_lock lock(patterns_mutex());
  for (const Member& member : members()) {
    if (member.pending && pthread_equal(member.thread, pthread_self()) == 0)
      interrupt_thread(member.thread, end_if_safe);
  }
}

void PendingRuns::on(const Forked& /*event*/) {
  for (Member& member : members()) member.pending = false;
}

void end_pending_run(Thread& thread) {
  while (thread.top != nullptr && thread.top->opener == Opener::selected_code) end_run(thread, *thread.top);
}

}  // namespace glstatewatch
