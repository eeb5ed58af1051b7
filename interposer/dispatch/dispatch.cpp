#include "dispatch/dispatch.hpp"

#include <cerrno>

#include "dispatch/lifetime.hpp"
#include "dispatch/plan.hpp"

namespace glstatewatch {
namespace {

// The program's debug callback may throw, or its thread be cancelled, in a call that the hook has made.
struct RearmIfUnwound {
  bool in_driver = false;

  ~RearmIfUnwound() {
    if (in_driver) glstatewatch_arming = &kEverythingArmed;
  }
};

// The only place that makes the program's call. A call that no step follows is left to its stub.
[[gnu::noinline]] void make_and_follow(Call& call, StepSet followers, int& program_errno, bool& in_driver) {
  if (!call.answered) {
    errno = program_errno;
    in_driver = true;
    call.answer(call.invoke());
    in_driver = false;
    program_errno = errno;
  }
  Steps::tell(AfterCall{call}, followers);
}

}  // namespace

bool dispatch(const Invocation& invocation) {
  int program_errno = errno;
  RearmIfUnwound rearm;
  const Arming* const armed_with = std::exchange(glstatewatch_arming, &kNothingArmed);
  std::optional<Call> call;
  try {
    Thread& thread = this_thread();
    call.emplace(invocation, thread);
    if (thread.stacks.tidy(thread.depth == 0)) Steps::tell(StacksForgotten{thread});
    Planner planner(thread, armed_with);
    StepSet askers = planner.plan().askers_of(*call);
    const std::size_t depth = thread.depth;
    Steps::tell(CallArrives{*call}, askers);
    if (thread.depth != depth) {
      call->party = thread.party();
      askers = planner.plan_again().askers_of(*call);
    }
    if (const StepSet followers = Steps::tell(BeforeCall{*call}, askers))
      make_and_follow(*call, followers, program_errno, rearm.in_driver);
    glstatewatch_arming = &planner.plan_again();
  } catch (const std::exception& problem) {
    if (rearm.in_driver) throw;
    give_up(problem.what());  // The thread stays unarmed, so the program goes on unwatched.
  }
  errno = program_errno;
  return call && call->answered;
}

template <class Event>
void announce(const Event& event) {
  Steps::tell(event);
}

template void announce(const ContextSwitched&);
template void announce(const ErrorTaken&);
template void announce(const FirstRegion&);
template void announce(const Forked&);
template void announce(const FrameEnded&);
template void announce(const LeakLeft&);
template void announce(const ObjectDeleted&);
template void announce(const ObjectMade&);
template void announce(const ReportClosing&);
template void announce(const RunBegan&);
template void announce(const RunCutShort&);
template void announce(const RunEnded&);
template void announce(const RunEnding&);
template void announce(const RunJudged&);
template void announce(const SettingTouched&);
template void announce(const StacksForgotten&);
template void announce(const StrayEnd&);
template void announce(const ThreadEnding&);

}  // namespace glstatewatch
