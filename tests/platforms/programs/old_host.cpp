// A host and an SDK for the fake driver, since Debian's Mesa needs a newer glibc than the packages do.
#include <dlfcn.h>
#include <gnu/libc-version.h>

#include "scene.hpp"
#include "threads.hpp"

using namespace scene;

extern "C" void sdk_leak() { glEnable(GL_BLEND); }

CASE(libc_version) { std::puts(gnu_get_libc_version()); }

GL_CASE(leak_through_dlsym, es) {
  void* driver = dlopen("libdriver.so", RTLD_NOW);
  const auto enable = reinterpret_cast<void (*)(GLenum)>(dlsym(driver, "glEnable"));
  dlclose(driver);
  GLSTATEWATCH_SCOPE("sdk");
  enable(GL_BLEND);
}

GL_CASE(process_ends_after_sdk, es) {
  glDisable(GL_BLEND);
  sdk_leak();
}

GL_CASE(thread_ends_after_sdk, es) {
  run_threads(1, [](int) {
    make_current(create_context());
    glDisable(GL_BLEND);
    sdk_leak();
  });
}
