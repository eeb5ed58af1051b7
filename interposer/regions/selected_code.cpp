#include "regions/selected_code.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "calls/uses.hpp"
#include "platform/own_stack.hpp"
#include "process/stack_paths.hpp"
#include "regions/run_stack.hpp"
#include "regions/selection.hpp"

namespace glstatewatch {
namespace {

struct OfStack {
  bool examined = false;
  const StackFrame* selected = nullptr;  // The outermost frame that matches.
  RegionCounter* region = nullptr;
};

struct OfThread {
  OfThread() { glstatewatch_host_stacks = &host_stacks.for_stubs; }

  const Stack* stack = nullptr;  // Of the open run's last call.
  StackPaths host_stacks;
};

[[gnu::noinline]] void examine(const Stack& stack, OfStack& known) {
  known.examined = true;
  for (const StackFrame& frame : stack.frames) {
    if (is_selected(frame)) known.selected = &frame;
  }
  if (stack.too_deep && known.selected == nullptr)
    journal().gap(fmt::format(
        "a GL call was made more than {} frames deep, where --library and --function cannot see its callers",
        Stack::kMostFrames));
  if (!stack.cut_short || stack.fiber != nullptr) return;
  const Module* module = stack.frames.back().module;
  journal().note("code in " + (module != nullptr ? module->name : "memory outside any module") +
                 " calls GL but has no unwind tables, so --library and --function cannot see what called it");
}

// Code that goes on after the return overwrites one of the return addresses.
bool has_not_returned(const Run& run, const OfThread& own) {
  const std::vector<Link>& links = own.stack->links;
  return std::all_of(std::ranges::find(links, run.entered_by), links.end(), is_in_place);
}

// The rest of a run that was given up, on whatever thread, must not be judged as one of its own.
constinit std::array<std::atomic<const void*>, 256> yielded_at{};
constinit std::atomic<std::size_t> yields = 0;

bool goes_on_after_yielding(const Stack& stack, const OfStack& known) {
  return stack.fiber != nullptr && yields != 0 && std::ranges::any_of(yielded_at, [&](const auto& slot) {
           return slot == known.selected->entered_by.place();
         });
}

void begin(Call& call, OfStack& known) {
  const Module& module = *known.selected->module;
  if (known.region == nullptr) {
    const std::string function = function_name(*known.selected);
    known.region = region_named(call.thread, function.empty() ? module.name : function);
  }
  if (!call.thread.context) {
    if (known.region != nullptr) announce(CalledWithoutContext{call, *known.region});
  } else if (call.thread.context->used_by_host) {
    begin_run(call, known.region, Opener::selected_code, &module.path);
  } else {
    begin_run_in_own_context(call, known.region);
  }
}

}  // namespace

void SelectedCode::ask(Thread& thread, Needs& needs) {
  if (!options().selects_code()) return;
  needs.all_but_known_host_calls = learns_nothing_from_host(thread);
  if (!needs.all_but_known_host_calls) needs.add_every_call();
}

// The host goes on outside runs, or the selected code has not returned since its last call.
bool SelectedCode::on(const SettledCall& event) {
  Call& call = event.call;
  const Run* run = call.thread.run;
  if (run == nullptr) {
    auto* own = call.thread.attachments.find<OfThread>();
    return own != nullptr && learns_nothing_from_host(call.thread) &&
           own->host_stacks.recognises(call.frame.return_slot());
  }
  if (run->opener != Opener::selected_code) return false;
  const Stack* stack = call.known_stack();
  const auto* known = stack == nullptr ? nullptr : stack->attachments.find<OfStack>();
  if (known == nullptr || known->selected == nullptr || known->selected->entered_by != run->entered_by)
    return false;
  call.thread.attachments.find<OfThread>()->stack = stack;
  return true;
}

// Where a run begins or ends, the steps are asked anew, so the call is not dealt with yet.
[[gnu::noinline]] bool SelectedCode::on(const RoutineCall& event) {
  Call& call = event.call;
  Thread& thread = call.thread;
  if (!has_plain_runs(thread) || !call.behaviour.is_gl || !thread.context || !thread.context->used_by_host ||
      !thread.host_made_current || thread.stacks.should_free())
    return false;
  const std::uint32_t changes = thread.changes;
  change_runs_routinely(call, [&] { on(CallArrives{call}); });
  if (thread.changes != changes) return false;
  call.keys_changed = KeysChanged::none;
  return true;
}

void SelectedCode::on(const CallArrives& event) {
  Call& call = event.call;
  Thread& thread = call.thread;
  auto& own = data_of<OfThread>(thread);
  if (learns_nothing_from_host(thread) && call.known_stack() == nullptr &&
      own.host_stacks.recognises(call.frame.return_slot()))
    return;
  Stack& stack = call.stack();
  auto& known = data_of<OfStack>(stack);
  if (!known.examined) examine(stack, known);
  Run* run = thread.innermost_opened_by(Opener::selected_code);
  if (known.selected != nullptr) {
    call.party = Party::sdk;
    // A context that only the SDK ever uses is its own.
    const bool may_begin =
        thread.context && thread.context->used_by_host && call.behaviour.role != Role::region_end;
    if (run != nullptr && run == thread.top && run->in_own_context && (may_begin || !call.behaviour.is_gl))
      end_run(thread, *std::exchange(run, nullptr));
    // A selection that makes all of the process's GL calls has no host to be judged against.
    const bool works = thread.context
                           ? call.behaviour.is_gl && Context::any_used_by_host.load(std::memory_order_relaxed)
                           : needs_context(call.behaviour);
    if (run == nullptr && (may_begin || (works && thread.depth == 0)) &&
        !goes_on_after_yielding(stack, known)) {
      begin(call, known);
      run = thread.innermost_opened_by(Opener::selected_code);
    }
    own.stack = &stack;
    if (run != nullptr) run->entered_by = known.selected->entered_by;
    return;
  }
  if (stack.too_deep) return;
  if (stack.fiber == nullptr) own.host_stacks.add(stack.links);
  // A tail call returns straight to the host, through the slot by which the SDK was entered.
  if (run != nullptr && stack.links.front() == run->entered_by) return;
  // A marker that the SDK left open holds the run open.
  if (run != nullptr && run == thread.top) {
    if (run->fiber != nullptr && run->fiber != stack.fiber && has_not_returned(*run, own)) {
      yielded_at.at(yields++ % yielded_at.size()) = run->entered_by.place();
      give_up_yielded_run(thread);
    } else {
      end_run(thread, *run, &call);
    }
  }
  if (thread.context && call.behaviour.is_gl) {
    thread.context->note_use_by_host();
    thread.host_made_current = true;
  }
}

void SelectedCode::on(const StacksForgotten& event) {
  if (options().selects_code()) data_of<OfThread>(event.thread).host_stacks.clear();
}

void SelectedCode::on(const ReportClosing& /*event*/) { note_unmatched_patterns(); }

}  // namespace glstatewatch
