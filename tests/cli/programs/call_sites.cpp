// Prints the address that each of its calls returns to, as the shim records it.
#include <dlfcn.h>

#include <cstdio>

namespace {

__attribute__((noinline)) void record() {
  void* address = __builtin_return_address(0);
  Dl_info module{};
  dladdr(address, &module);
  std::printf("%td\n", static_cast<char*>(address) - static_cast<char*>(module.dli_fbase));
}

}  // namespace

namespace ui {

__attribute__((always_inline)) inline void bind_font() {
  record();  // in the inlined function
  std::fflush(stdout);
}

void draw(int /*layer*/) {
  record();     // in the plain function
  bind_font();  // the inlined call
}

}  // namespace ui

int main() { ui::draw(0); }
