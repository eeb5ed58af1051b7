// The program's call that a hook is looking at, and who makes it.
#pragma once

#include <algorithm>

#include "calls/invocation.hpp"
#include "platform/arming.hpp"
#include "runs/thread.hpp"

namespace glstatewatch {

struct Shortcut;

// Whose keys a routine call may have changed. See dispatch/step_list.hpp.
enum class KeysChanged : std::uint8_t { none, unsteady, any };

struct Call : Invocation {
  Call(const Invocation& invocation, Thread& caller)
      : Invocation(invocation), party(caller.party()), thread(caller) {}

  // For steps that are asked only while a context is current.
  [[nodiscard]] Context& context() const { return *thread.context; }

  Stack& stack() {
    if (known_stack() == nullptr) find_stack();
    return *stack_;
  }

  // Null if it would take a search.
  [[gnu::always_inline]] Stack* known_stack() {
    if (stack_ == nullptr && last_stack_ != nullptr && last_stack_->is_in_place()) stack_ = last_stack_;
    return stack_;
  }

  // Null if it would take more than a look-up, as when a helper has a caller that it never had.
  [[gnu::always_inline]] Stack* familiar_stack() {
    if (known_stack() == nullptr && last_stack_ != nullptr)
      stack_ = thread.stacks.find_familiar(frame.return_slot());
    return stack_;
  }

  // For another call of the same function from the same depth. It is kept while the thread keeps its stacks.
  void start_again() { stack_ = nullptr; }
  void finish(Party as_before) {
    party = as_before;
    record_ = {};
    answered = false;
    calm_steps = 0;
    keys_changed = KeysChanged::none;
  }

  void note_changed_needs() { keys_changed = std::max(keys_changed, KeysChanged::unsteady); }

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
  KeysChanged keys_changed = KeysChanged::none;
  std::uint8_t calm_steps = 0;  // The routine handlers that say they have upset nothing.
  Thread& thread;
  std::uint64_t plan = 0;              // Its key, if the call is offered as routine.
  const Arming* rerun = nullptr;       // What to arm, if the call has begun one.
  std::uint64_t noted_in = 0;          // The last stretch between runs in which its writes were noted.
  const Shortcut* shortcut = nullptr;  // The recorder's, once it has looked it up.

 private:
  [[gnu::noinline]] void find_stack() { last_stack_ = stack_ = &thread.stacks.find(frame.return_slot()); }

  Stack* stack_ = nullptr;
  Stack* last_stack_ = nullptr;
  CallRef record_;
};

}  // namespace glstatewatch
