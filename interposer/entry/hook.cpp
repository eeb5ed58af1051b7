// Where an armed stub enters C++.
#include "dispatch/sites.hpp"

namespace glstatewatch {

extern "C" [[gnu::used]] void* glstatewatch_hook(CallFrame* frame, unsigned behaviour_and_route) {
  return enter_hook(*frame, behaviour_and_route);
}

}  // namespace glstatewatch
