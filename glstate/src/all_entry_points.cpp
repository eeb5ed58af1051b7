// The shim calls far more of GL than the library does, so glad loads it all. This file is not in the bundle.
#include "driver.hpp"
#include "quirks.hpp"

namespace glstate::table {

void Driver::load(LookUp look_up, void* loader, Hooked known, Trials allowed) {
  hooked = known;
  gl.GetString = reinterpret_cast<PFNGLGETSTRINGPROC>(look_up(loader, "glGetString"));
  if (gl.GetString == nullptr || !read_version()) return;
  if ((es ? gladLoadGLES2ContextUserPtr : gladLoadGLContextUserPtr)(&gl, look_up, loader) == 0) {
    version = 0;
    return;
  }
  read_profile();
  correct_extensions(*this);
  survey(allowed);
}

}  // namespace glstate::table
