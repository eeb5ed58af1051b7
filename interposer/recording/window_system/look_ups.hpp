// Makes GetProcAddress hand out stubs.
#pragma once

#include "calls/routes.hpp"
#include "findings/upkeep.hpp"
#include "platform/definitions.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct LookUps {
  static constexpr bool kWithoutContext = true;

  static void ask(Thread& /*thread*/, Needs& needs) { needs.add({Role::get_proc_address}); }
  static Follow on(const BeforeCall& /*event*/) { return Follow::yes; }

  static void on(const ReportClosing& /*event*/) {
    if (functions_without_stub != 0)
      journal().gap("too many libraries define the same GL function, so some of its calls were not seen");
  }

  static void on(const AfterCall& event) {
    Call& call = event.call;
    const char* name = call.pointer<const char>(0);
    auto* found = reinterpret_cast<void*>(call.result());
    if (name == nullptr ||
        hooks_on_the_way(reinterpret_cast<const void*>(call.return_address()), name, found))
      return;
    call.answer(reinterpret_cast<std::uintptr_t>(stub_for(name, found)));
  }
};

}  // namespace glstatewatch
