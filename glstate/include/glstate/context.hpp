// The entry points and limits of one GL context.
#pragma once

#include <memory>
#include <type_traits>

#include "glstate/ids.hpp"
#include "glstate/result.hpp"

namespace glstate {

namespace table {
struct Driver;
}

// Make one for each GL context, while that context is current. Copies are cheap.
class Context {
 public:
  // Takes any loader: eglGetProcAddress, glXGetProcAddress, SDL_GL_GetProcAddress, a lambda.
  template <class Loader, class = std::enable_if_t<std::is_invocable_v<Loader&, const char*> ||
                                                   std::is_invocable_v<Loader&, const unsigned char*>>>
  explicit Context(Loader loader) {
    load(&loader, [](void* given, const char* name) {
      Loader& function = *static_cast<Loader*>(given);
      if constexpr (std::is_invocable_v<Loader&, const char*>) {
        return reinterpret_cast<Function>(function(name));
      } else {
        return reinterpret_cast<Function>(function(reinterpret_cast<const unsigned char*>(name)));
      }
    });
  }

  // False if no context of at least GL 2.0 or ES 2.0 was current, or if the loader lacks a function of the
  // context's version. Then it has no state at all.
  [[nodiscard]] bool valid() const;

  // Says why it is not valid. It is false too if the loader lacks an extension's function: that extension
  // then counts as absent.
  [[nodiscard]] Result status() const;

  // How many units, binding points and the like have the state: 1 if it has no index, 0 if it is lacking.
  [[nodiscard]] unsigned count(Id id) const;
  [[nodiscard]] bool has(Id id) const { return count(id) != 0; }

  [[nodiscard]] const std::shared_ptr<const table::Driver>& driver() const { return driver_; }

 private:
  using Function = void (*)();
  void load(void* loader, Function (*look_up)(void*, const char*));

  std::shared_ptr<const table::Driver> driver_;
};

}  // namespace glstate
