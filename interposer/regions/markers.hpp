// Regions between glstatewatch_begin and glstatewatch_end.
#pragma once

#include "regions/run_stack.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Markers {
  static constexpr bool kWithoutContext = true;

  // Begins whose run was never opened, or is closed already.
  struct Unopened {
    std::size_t count = 0;
  };

  static void ask(Thread& /*thread*/, Needs& needs) { needs.add({Role::region_begin, Role::region_end}); }

  static void on(const CallArrives& event) {
    event.call.behaviour.role == Role::region_begin ? begin(event.call) : end(event.call);
  }

  static void on(const RunCutShort& event) {
    if (event.run.opener == Opener::marker) ++data_of<Unopened>(event.thread).count;
  }

  static void begin(Call& call) {
    const char* name = call.pointer<const char>(0);
    RegionCounter* region = region_named(call.thread, name == nullptr ? "(null)" : name);
    if (begin_run(call, region, Opener::marker) == nullptr) ++data_of<Unopened>(call.thread).count;
  }

  static void end(Call& call) {
    if (std::size_t& unopened = data_of<Unopened>(call.thread).count; unopened != 0) {
      --unopened;
    } else if (const Run* run = call.thread.innermost_opened_by(Opener::marker)) {
      end_run(call.thread, *run);
    } else {
      announce(StrayEnd{call});
    }
  }
};

}  // namespace glstatewatch
