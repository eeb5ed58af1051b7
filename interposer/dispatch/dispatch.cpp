#include "dispatch/dispatch.hpp"

#include <cerrno>

#include "dispatch/lifetime.hpp"
#include "dispatch/plan.hpp"
#include "dispatch/sites.hpp"

namespace glstatewatch {
namespace {

// A hook works in two halves, so that the program's call between them is made on the program's own stack,
// with nothing of the shim's under way. That call may yield, throw or jump away.
class Hook {
 public:
  Hook(const Invocation& invocation, const Arming* armed_with, StepSet left)
      : invocation_(invocation), next_(armed_with), left_(left) {}

  // Returns whether a step follows the call.
  [[gnu::noinline]] bool before() {
    guarded([&] {
      Thread& thread = this_thread();
      if (thread.context) thread.context->upsets.note_any();
      thread.catch_up_with_stubs();
      Call& call = call_.emplace(invocation_, thread);
      if (next_ == &kInRealCall) [[unlikely]] {
        if (is_part_of_real_call(call)) return;
        next_ = &kEverythingArmed;
      }
      if (thread.stacks.tidy(thread.depth == 0)) {
        Steps::tell(StacksForgotten{thread});
        forget_sites();
      }
      Planner planner(thread, next_);
      StepSet askers = planner.plan().askers_of(call) & left_;
      const std::uint32_t changes = thread.changes;
      Steps::tell(CallArrives{call}, askers);
      if (thread.changes != changes) {
        call.party = thread.party();
        next_ = &planner.plan_again();
        askers = planner.plan().askers_of(call) & Steps::handlers_of<BeforeCall>();
        if (askers == 0) return;
      }
      followers_ = Steps::tell(BeforeCall{call}, askers);
      if (followers_ == 0) next_ = &planner.plan_again();
    });
    return followers_ != 0;
  }

  // The only place that makes the program's call. A call that no step follows is left to its stub.
  void make_real_call(int& program_errno) {
    Call& call = *call_;
    if (call.answered) return;
    real_call_slot = call.frame.return_slot();
    glstatewatch_arming = &kInRealCall;
    errno = program_errno;
    call.answer(call.invoke());
    program_errno = errno;
    glstatewatch_arming = &kNothingArmed;
  }

  [[gnu::noinline]] void after() {
    guarded([&] {
      Steps::tell(AfterCall{*call_}, followers_);
      next_ = &Planner(call_->thread, &kEverythingArmed).plan();
    });
  }

  [[nodiscard]] bool answered() const { return call_ && call_->answered; }
  [[nodiscard]] const Arming* next_arming() const { return next_; }

 private:
  template <class Work>
  [[gnu::always_inline]] void guarded(Work work) {
    try {
      work();
    } catch (const std::exception& problem) {
      give_up(problem.what());
      next_ = &kNothingArmed;  // The program goes on unwatched.
      followers_ = 0;
    }
  }

  // The driver's own calls, and a wrapper's, are not the program's. Where the stack cannot be walked, its
  // depth must decide.
  [[gnu::cold]] static bool is_part_of_real_call(Call& call) {
    const Stack& stack = call.stack();
    return stack.inside_shim || (stack.cut_short && call.frame.return_slot() < real_call_slot);
  }

  static inline constinit thread_local const std::uintptr_t* real_call_slot = nullptr;

  const Invocation& invocation_;
  const Arming* next_;
  StepSet left_;
  StepSet followers_ = 0;
  std::optional<Call> call_;
};

}  // namespace

[[gnu::noinline]] bool dispatch(const Invocation& invocation, StepSet left) {
  int program_errno = errno;
  Hook hook(invocation, std::exchange(glstatewatch_arming, &kNothingArmed), left);
  bool followed = false;
  with_room([&] { followed = hook.before(); });
  if (followed) {
    hook.make_real_call(program_errno);
    with_room([&] { hook.after(); });
  }
  glstatewatch_arming = hook.next_arming();
  errno = program_errno;
  return hook.answered();
}

template <class Event>
void announce(const Event& event) {
  Steps::tell(event);
}

template void announce(const CalledWithoutContext&);
template void announce(const ContextSwitched&);
template void announce(const ErrorTaken&);
template void announce(const FirstRegion&);
template void announce(const Forked&);
template void announce(const FrameEnded&);
template void announce(const HostWrites&);
template void announce(const LeakLeft&);
template void announce(const LineFollowed&);
template void announce(const ObjectDeleted&);
template void announce(const ObjectMade&);
template void announce(const ProgramEdited&);
template void announce(const ReportClosing&);
template void announce(const RunBegan&);
template void announce(const RunCutShort&);
template void announce(const RunEnded&);
template void announce(const RunEnding&);
template void announce(const LoanEnded&);
template void announce(const WindowObjectDestroyed&);
template void announce(const RunJudged&);
template void announce(const RunsNeeded&);
template void announce(const RunWanted&);
template void announce(const SettingTouched&);
template void announce(const StacksForgotten&);
template void announce(const StateInherited&);
template void announce(const StateStale&);
template void announce(const StrayEnd&);
template void announce(const ThreadEnding&);
template void announce(const TouchFollowed&);

}  // namespace glstatewatch
