// The process's contexts, by their GLX or EGL handle.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "calls/window_system.hpp"
#include "contexts/context.hpp"
#include "support/mutex.hpp"

namespace glstatewatch {

// A context that is destroyed while it is current lives on through its thread's pointer.
class ContextRegistry {
 public:
  void created(bool egl, Handle display, Handle context, Handle shares_with);
  void destroyed(Handle context);
  void terminated(Handle display);

  // One that was created where no hook saw it is taken to share with none.
  std::shared_ptr<Context> find(bool egl, Handle display, Handle context);

  Mutex mutex;

 private:
  struct Entry {
    Handle egl_display = 0;
    std::shared_ptr<Context> state;
  };

  std::unordered_map<Handle, Entry> contexts_;
};

ContextRegistry& context_registry();

}  // namespace glstatewatch
