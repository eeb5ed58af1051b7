#include "regions/overlays.hpp"

#include "parties/learning.hpp"
#include "platform/definitions.hpp"
#include "recording/audit.hpp"
#include "regions/run_stack.hpp"
#include "regions/selection.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

// What a thread knows of the function that its swaps go to.
struct SwapTarget {
  const void* function = nullptr;
  std::uint32_t revision = 0;
  const void* guest = nullptr;  // Null unless it is a hook that is watched.
  const std::string* sdk = nullptr;
  RegionCounter* region = nullptr;
  std::uint64_t run = 0;  // The serial number of its last.
};

// A hook exports the swap, and unlike GL's own library it leaves most of the rest alone.
bool is_hook_on(const Call& swap, const void* function) {
  const std::string name(swap.function.name());
  return function != nullptr && definition_beside(function, name.c_str()) == function &&
         definition_beside(function, swap.behaviour.egl ? "eglChooseConfig" : "glXQueryVersion") == nullptr;
}

// Its user expects a verdict on it.
void note_idle_hook(const Call& swap) {
  const void* exported = next_definition(std::string(swap.function.name()).c_str());
  const Module* module = is_hook_on(swap, exported) ? module_at(exported) : nullptr;
  if (module == nullptr || !options().selects_code()) return;
  journal().note(
      module->name + " hooks " + std::string(swap.function.name()) +
      ", but the program looks that function up in GL's own library, so the hook never runs, watched or "
      "not; an overlay may have an option to hook dlsym too, as `mangohud --dlsym` does");
}

SwapTarget examine_swap(Call& call) {
  SwapTarget target{call.real, parties::revision};
  const auto address = reinterpret_cast<std::uintptr_t>(call.real);
  const auto mapping = is_hook_on(call, call.real) ? mapping_at(address) : nullptr;
  if (mapping == nullptr) {
    note_idle_hook(call);
    return target;
  }
  const Module& module = *mapping->module;
  const StackFrame entry{&module, address - mapping->bias, true, {}};
  std::string name;
  if (options().names_code() && is_selected(entry)) {
    name = call.function.name();
    target.guest = named_code();
    target.sdk = &module.path;
  } else if (PartyLearning::is_on()) {
    const parties::Participant* party = PartyLearning::note_swap_hook(module);
    if (party == nullptr || !options().automatic) return target;
    name = party->name;
    target.guest = party;
    target.sdk = &party->name;
  }
  if (target.guest != nullptr) target.region = region_named(call.thread, name);
  return target;
}

}  // namespace

void Overlays::ask(Thread& /*thread*/, Needs& needs) { needs.add({Role::swap}); }

[[gnu::noinline]] void Overlays::on(const CallArrives& event) {
  Call& call = event.call;
  Thread& thread = call.thread;
  auto& target = data_of<SwapTarget>(thread);
  const std::uint64_t last_run = target.run;
  if (target.function != call.real || target.revision != parties::revision) target = examine_swap(call);
  if (target.guest == nullptr || !call.context().used_by_host) return;
  // Two swaps with no call between them.
  if (thread.top != nullptr && thread.top->serial == last_run &&
      thread.top->entered_by == call.stack().links.front())
    end_run(thread, *thread.top, &call);
  if (thread.top != nullptr && thread.top->guest == target.guest) return;
  if (target.region != nullptr && target.region->begun.get() == 0) expect_bypassing(*target.region, true);
  Run* run = begin_run(call, target.region, Opener::selected_code, target.sdk);
  if (run == nullptr) return;
  run->guest = target.guest;
  run->entered_by = call.stack().links.front();
  target.run = run->serial;
}

// An overlay whose calls the shim sees needs only the audits that every region gets.
void Overlays::on(const RunEnding& event) {
  Run& run = event.run;
  if (run.guest != nullptr && run.baseline.valid() && run.serial == data_of<SwapTarget>(event.thread).run &&
      !run.log.records().empty())
    expect_bypassing(*run.region, false);
}

void Overlays::on(const StacksForgotten& event) { data_of<SwapTarget>(event.thread) = {}; }

}  // namespace glstatewatch
