// What the process has made through GLX and EGL, by handle: contexts, surfaces, images and syncs.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "calls/window_system.hpp"
#include "contexts/context.hpp"
#include "support/mutex.hpp"

namespace glstatewatch {

struct WindowObject {
  std::string_view type;  // As a report names it.
  Handle egl_display = 0;
  std::optional<Origin> origin;      // Without one, it is the host's.
  std::shared_ptr<Context> context;  // If it is one.
};

// A context that is destroyed while it is current lives on through its thread's pointer.
class Registry {
 public:
  void add(Handle handle, WindowObject object);
  [[nodiscard]] bool has(Handle handle);

  // One that was created where no hook saw it is taken to share with none.
  std::shared_ptr<Context> context(bool egl, Handle display, Handle handle);

  // Objects leave before the call that destroys them, since another thread may be given the same handle
  // right after it. If the call fails, add them again.
  using Removed = std::vector<std::pair<Handle, WindowObject>>;
  Removed remove(Handle handle);
  Removed remove_all_of(Handle egl_display);

  Mutex mutex;

 private:
  std::unordered_map<Handle, WindowObject> objects_;
};

Registry& registry();

}  // namespace glstatewatch
