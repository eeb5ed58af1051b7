// Define FIX as a header's name to have it pasted in before the SDK's calls.
#include <EGL/egl.h>
#include <glstatewatch.h>

#include <functional>
#include <glstate/glstate.hpp>

extern "C" void with_fix(const std::function<void()>& sdk) {
  static const glstate::Context gl(eglGetProcAddress);
#ifdef FIX
#include FIX
#endif
  sdk();
}
