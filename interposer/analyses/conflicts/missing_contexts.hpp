// `no_context`: a region calls GL on a thread with no current context.
#pragma once

#include "analyses/conflicts/contents.hpp"
#include "findings/upkeep.hpp"
#include "platform/definitions.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct MissingContexts {
  static constexpr bool kWithoutContext = true;

  static void ask(Thread& thread, Needs& needs) {
    if (!thread.context && thread.party() == Party::sdk) needs.add_where(needs_context);
  }
  static void on(const BeforeCall& event) { count(event.call, Act::region_of(event.call)); }
  static void on(const CalledWithoutContext& event) { count(event.call, &event.region); }

  // A context may have been made current where no hook saw it.
  static bool driver_has_context(const Call& call) {
    void* beside = definition_beside(call.real, "glGetString");
    const auto get =
        reinterpret_cast<PFNGLGETSTRINGPROC>(beside != nullptr ? beside : next_definition("glGetString"));
    return get != nullptr && get(GL_VERSION) != nullptr;
  }

  static void count(Call& call, const RegionCounter* region) {
    if (region == nullptr || driver_has_context(call)) return;
    call.thread.ledger->count(
        {.region = region, .setter = call.stack().caller(), .kind = report::Kind::no_context},
        [&](report::Finding& finding) {
          finding.set_by = call.record()->describe();
          finding.hint = "make a context current first, or move the call to the thread that has one";
        });
    keep_report_fresh();
  }
};

}  // namespace glstatewatch
