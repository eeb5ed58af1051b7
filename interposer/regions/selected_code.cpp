#include "regions/selected_code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "calls/uses.hpp"
#include "parties/learning.hpp"
#include "platform/own_stack.hpp"
#include "process/stack_paths.hpp"
#include "regions/lone_selection.hpp"
#include "regions/run_stack.hpp"
#include "regions/selection.hpp"

namespace glstatewatch {
namespace {

struct OfStack {
  [[nodiscard]] bool is_in_visit_of(const void* party) const {
    return party == guest || std::ranges::count(visitors, party) != 0;
  }

  std::uint32_t revision = 0;             // Of the parties' roles, when it was examined.
  const void* guest = nullptr;            // As Run::guest. Null if the host's code makes the call.
  const StackFrame* selected = nullptr;   // The guest's outermost frame.
  parties::Participant* found = nullptr;  // If it was --auto that found the guest.
  std::vector<const void*> visitors;      // The guests whose frames are around the call.
  bool works = false;
  bool is_from_own_site = false;  // Its innermost frame makes it the guest's.
  RegionCounter* region = nullptr;
};

struct OfThread {
  OfThread() {
    glstatewatch_host_stacks = &host_stacks.for_stubs;
    glstatewatch_guest_sites = &guest_sites;
  }

  void forget_stacks() {
    host_stacks.clear();
    std::construct_at(&guest_sites);
  }

  const Stack* stack = nullptr;  // Of the open run's last call.
  StackPaths host_stacks;
  GuestSites guest_sites;
  std::uint32_t revision = 0;  // For which they hold.
};

void attribute_to_party(Call& call, OfStack& known) {
  const parties::Attribution attribution = PartyLearning::examine(call);
  known.revision = attribution.revision;
  known.guest = known.found = attribution.maker.guest;
  known.selected = attribution.maker.entry;
  known.works = attribution.deed >= parties::Deed::works;
  // Who selects a program is evidence about its callers too.
  known.is_from_own_site = attribution.is_by_makers_library && call.behaviour.role != Role::use_program;
  for (const parties::Visit& visit : attribution.visitors) known.visitors.push_back(visit.guest);
}

[[gnu::noinline]] void examine(Call& call, OfStack& known) {
  const Stack& stack = call.stack();
  known = {};
  known.revision = parties::revision;
  if (options().automatic) attribute_to_party(call, known);
  for (const StackFrame& frame : stack.frames) {
    if (!options().names_code() || !is_selected(frame)) continue;
    if (std::exchange(known.guest, named_code()) != named_code())
      known.is_from_own_site = &frame == stack.frames.data();
    known.selected = &frame;
    known.found = nullptr;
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
    const std::string name = known.found != nullptr ? known.found->name : function_name(*known.selected);
    known.region = region_named(call.thread, name.empty() ? module.name : name);
  }
  Thread& thread = call.thread;
  const std::size_t depth = thread.depth;
  if (!thread.context) {
    if (known.region != nullptr) announce(CalledWithoutContext{call, *known.region});
  } else if (!thread.context->used_by_host) {
    begin_run_in_own_context(call, known.region);
  } else if (known.found == nullptr) {
    begin_run(call, known.region, Opener::selected_code, &module.path, known.guest);
  } else {
    begin_run(call, known.region, Opener::selected_code, &known.found->name, known.guest,
              known.found->terms.load());
  }
  if (thread.depth != depth) thread.top->guest = known.guest;
}

Run* run_of(const Thread& thread, const void* guest) {
  for (const auto& run : thread.open_runs() | std::views::reverse) {
    if (run->guest == guest) return run.get();
  }
  return nullptr;
}

// Ends the runs whose guest has returned. True if the call is still some guest's.
bool end_finished_runs(Call& call, const OfStack& known, const OfThread& own) {
  Thread& thread = call.thread;
  const Stack& stack = call.stack();
  while (Run* run = thread.innermost_opened_by(Opener::selected_code)) {
    // The host shows its frame in nobody's visit.
    const bool is_hosts_swap = known.guest == nullptr && call.behaviour.role == Role::swap;
    if (known.is_in_visit_of(run->guest) && !is_hosts_swap) return true;
    // A tail call returns straight to the host, through the slot by which the SDK was entered.
    if (stack.links.front() == run->entered_by) return true;
    // A marker that the SDK left open holds the run open.
    if (run != thread.top) break;
    if (run->fiber != nullptr && run->fiber != stack.fiber && has_not_returned(*run, own)) {
      yielded_at.at(yields++ % yielded_at.size()) = run->entered_by.place();
      give_up_yielded_run(thread);
    } else {
      end_run(thread, *run, &call);
    }
  }
  return false;
}

// For a call that belongs to the run. A guest that serves the host is followed closely until it has worked.
void note_site(Call& call, const OfStack& known, const Run& run, OfThread& own) {
  const Stack& stack = call.stack();
  own.stack = &stack;
  GuestSites& sites = own.guest_sites;
  sites.visit = mix(mix(reinterpret_cast<std::uintptr_t>(run.guest), run.entered_by.value),
                    reinterpret_cast<std::uintptr_t>(run.entered_by.slot));
  if (known.is_from_own_site && call.behaviour.is_gl && !stack.frames.front().tail_call)
    sites.add(call.frame.return_slot());
  const bool may_pass = &run == call.thread.run && stack.fiber == nullptr && run.entered_by.slot != nullptr &&
                        (known.found == nullptr || run.has_worked);
  sites.entry = may_pass ? std::array{run.entered_by, run.entered_by} : GuestSites::kNoEntry;
}

void note_guests_call(Call& call, OfStack& known, OfThread& own) {
  Thread& thread = call.thread;
  const Behaviour& behaviour = call.behaviour;
  call.party = Party::sdk;
  Run* run = thread.top;
  if (run == nullptr || run->guest != known.guest) {
    if (run != nullptr) end_finished_runs(call, known, own);
    run = run_of(thread, known.guest);
  }
  // A context that only the SDK ever uses is its own.
  const bool may_begin = thread.context && thread.context->used_by_host && behaviour.role != Role::region_end;
  if (run != nullptr && run == thread.top && run->in_own_context && (may_begin || !behaviour.is_gl))
    end_run(thread, *std::exchange(run, nullptr));
  if (run == nullptr) {
    // A selection that makes all of the process's GL calls has no host to be judged against.
    const bool works = thread.context
                           ? behaviour.is_gl && Context::any_used_by_host.load(std::memory_order_relaxed)
                           : needs_context(behaviour);
    // Looking a function up makes no library a guest, nor does showing the frame.
    const bool counts = known.found == nullptr || behaviour.is_gl || is_switch(behaviour.role);
    if (counts && (may_begin || (works && thread.depth == 0)) && !goes_on_after_yielding(call.stack(), known))
      begin(call, known);
    run = run_of(thread, known.guest);
  }
  own.stack = &call.stack();
  if (run == nullptr) return;
  run->entered_by = known.selected->entered_by;
  run->has_worked = run->has_worked || known.works;
  note_site(call, known, *run, own);
}

void note_hosts_call(Call& call, const OfStack& known, OfThread& own) {
  Thread& thread = call.thread;
  const Stack& stack = call.stack();
  if (stack.too_deep) return;
  if (stack.fiber == nullptr) own.host_stacks.add(stack.links);
  if (end_finished_runs(call, known, own) || !thread.context || !call.behaviour.is_gl) return;
  thread.context->note_use_by_host();
  thread.host_made_current = true;
  LoneSelection::note_hosts_call(call);
}

// A stack that is known already is quicker to examine than to search for.
bool is_known_as_hosts(Call& call, OfThread& own) {
  const std::uintptr_t* slot = call.frame.return_slot();
  if (!SelectedCode::learns_nothing_from_host(call.thread)) return false;
  if (call.known_stack() != nullptr) return own.host_stacks.has_just_recognised(slot);
  // A call that would have passed is here because the stubs do not know its stack.
  const bool would_pass = glstatewatch_arming->filter.flags[call.behaviour_number] == CallFilter::kHostPasses;
  return (!would_pass && own.host_stacks.has_just_recognised(slot)) || own.host_stacks.recognises(slot);
}

// Whoever has called the guest, the call is the guest's.
void require_links_inside_guest(Call& call, Repetition& repetition) {
  const std::vector<Link>& links = call.stack().links;
  const auto entry = std::ranges::find(links, call.thread.run->entered_by);
  repetition.require_links({links.begin(), entry == links.end() ? entry : entry + 1});
}

}  // namespace

void SelectedCode::ask(Thread& thread, Needs& needs) {
  if (!options().selects_code()) return;
  needs.all_but_known_host_calls = learns_nothing_from_host(thread);
  needs.all_but_known_guest_calls = !needs.all_but_known_host_calls;
  needs.if_hooked.set();
  data_of<OfThread>(thread);
}

// The host goes on outside runs, or the selected code has not returned since its last call.
bool SelectedCode::on(const SettledCall& event) {
  Call& call = event.call;
  const Run* run = call.thread.run;
  const std::uint32_t revision = parties::revision.load(std::memory_order_relaxed);
  if (run == nullptr) {
    auto* own = call.thread.attachments.find<OfThread>();
    return own != nullptr && own->revision == revision && is_known_as_hosts(call, *own);
  }
  if (run->opener != Opener::selected_code) return false;
  auto& own = *call.thread.attachments.find<OfThread>();
  if (own.guest_sites.has(call.frame.return_slot()) && own.revision == revision) return true;
  const Stack* stack = call.familiar_stack();
  const auto* known = stack == nullptr ? nullptr : stack->attachments.find<OfStack>();
  if (known == nullptr || known->selected == nullptr || known->guest != run->guest ||
      known->selected->entered_by != run->entered_by || (known->works && !run->has_worked) ||
      known->revision != revision)
    return false;
  note_site(call, *known, *run, own);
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
  if (thread.changes != changes || call.rerun != nullptr) return false;
  call.keys_changed = KeysChanged::none;
  return true;
}

void SelectedCode::on(const CallArrives& event) {
  Call& call = event.call;
  Thread& thread = call.thread;
  auto& own = data_of<OfThread>(thread);
  const std::uint32_t revision = parties::revision.load(std::memory_order_relaxed);
  if (std::exchange(own.revision, revision) != revision) own.forget_stacks();
  if (is_known_as_hosts(call, own)) return;
  auto& known = data_of<OfStack>(call.stack());
  if (known.revision != revision) examine(call, known);
  known.guest != nullptr ? note_guests_call(call, known, own) : note_hosts_call(call, known, own);
}

bool SelectedCode::on(const RepeatingCall& event) {
  const GuestSites& sites = *glstatewatch_guest_sites;
  sites.has(event.call.frame.return_slot()) ? event.repetition.require_links(sites.entry)
                                            : require_links_inside_guest(event.call, event.repetition);
  return true;
}

bool SelectedCode::on(const ScriptedCall& event) {
  const Run& run = *event.call.thread.run;
  if (run.opener != Opener::selected_code) return false;
  require_links_inside_guest(event.call, event.line.repetition);
  event.line.entered_by = run.entered_by;
  event.line.has_worked = run.has_worked;
  return true;
}

void SelectedCode::on(const LineFollowed& event) {
  event.run.entered_by = event.line.entered_by;
  event.run.has_worked = event.line.has_worked;
}

bool SelectedCode::recognises_host(Thread& thread, const std::uintptr_t* return_slot) {
  auto* own = thread.attachments.find<OfThread>();
  return own != nullptr && own->revision == parties::revision.load(std::memory_order_relaxed) &&
         thread.stacks.is_tidy() && learns_nothing_from_host(thread) &&
         own->host_stacks.recognises(return_slot);
}

bool SelectedCode::surely_ends_run(Thread& thread, const std::uintptr_t* return_slot,
                                   const Link& entered_by) {
  auto& own = *thread.attachments.find<OfThread>();
  return own.revision == parties::revision.load(std::memory_order_relaxed) && thread.stacks.is_tidy() &&
         Link{return_slot, *return_slot} != entered_by &&
         (own.host_stacks.has_just_recognised(return_slot) || own.host_stacks.recognises(return_slot));
}

void SelectedCode::on(const StacksForgotten& event) {
  if (options().selects_code()) data_of<OfThread>(event.thread).forget_stacks();
}

void SelectedCode::on(const ReportClosing& /*event*/) { note_unmatched_patterns(); }

}  // namespace glstatewatch
