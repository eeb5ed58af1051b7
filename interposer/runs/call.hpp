// The program's call that a hook is looking at, and who makes it.
#pragma once

#include "calls/invocation.hpp"
#include "runs/thread.hpp"

namespace glstatewatch {

struct Call : Invocation {
  Call(const Invocation& invocation, Thread& caller)
      : Invocation(invocation), party(caller.party()), thread(caller) {}

  // For steps that are asked only while a context is current.
  [[nodiscard]] Context& context() const { return *thread.context; }

  Stack& stack() {
    if (stack_ == nullptr) stack_ = &thread.stacks.find(frame.return_slot());
    return *stack_;
  }

  // Null on the thread's own stack.
  const void* fiber() { return thread_stack.holds(frame.return_slot()) ? nullptr : stack().fiber; }

  Author author() {
    const Run* run = thread.innermost;
    return run == nullptr ? Author{} : Author{run->sdk, stack().caller(), run->opened_from};
  }

  // A copy that outlives the call.
  const CallRef& record() {
    if (!record_) record_ = thread.calls.remember(*this, stack());
    return record_;
  }

  Party party;
  bool only_touches = false;  // The recorder has done nothing for it but announce SettingTouched.
  Thread& thread;

 private:
  Stack* stack_ = nullptr;
  CallRef record_;
};

}  // namespace glstatewatch
