// --restore and --isolate. A repair that could do harm is put off, or left undone.
#pragma once

#include "analyses/healing/isolation.hpp"
#include "analyses/healing/repairs.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Healing {
  static constexpr bool kWithoutContext = true;
  static constexpr bool kSteady = true;

  // For a run that let go of its context, perhaps on purpose. It is done if the host turns out to need it.
  struct PutOff {
    std::shared_ptr<Context> context;
    Current current;
    std::uint32_t switches = 0;  // If another thread has had the context since, the repairs are out of date.
    bool marked = false;
    Repairs repairs;
    std::optional<IsolatedState> host_state;
  };

  static std::uint64_t needs_key(Thread& thread) { return data_of<PutOff>(thread).context ? 1 : 0; }
  static void ask(Thread& thread, Needs& needs);
  static void on(const CallArrives& event);
  static void on(const ContextSwitched& event);
  static void on(const RunBegan& event);
  static void on(const RunEnding& event);
  static void on(const RunEnded& event);
  static void on(const RunJudged& event);
};

}  // namespace glstatewatch
