// Makes GetProcAddress hand out stubs.
#pragma once

#include "calls/routes.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct LookUps {
  static constexpr bool kWithoutContext = true;

  static void ask(Thread& /*thread*/, Needs& needs) { needs.add({Role::get_proc_address}); }
  static Follow on(const BeforeCall& /*event*/) { return Follow::yes; }

  static void on(const AfterCall& event) {
    Call& call = event.call;
    void* stub = stub_for(call.pointer<const char>(0), reinterpret_cast<void*>(call.result()));
    call.answer(reinterpret_cast<std::uintptr_t>(stub));
  }
};

}  // namespace glstatewatch
