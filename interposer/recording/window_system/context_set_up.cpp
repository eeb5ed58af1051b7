#include "recording/window_system/context_set_up.hpp"

#include <fmt/core.h>

#include "platform/definitions.hpp"
#include "report/text.hpp"

namespace glstatewatch {
namespace {

using GetProcAddress = void (*(*)(const char*))();

// The GetProcAddress of the library that made the context current, since a process may hold several.
GetProcAddress loader_beside(const Call& call) {
  const char* name = call.behaviour.egl ? "eglGetProcAddress" : "glXGetProcAddressARB";
  void* loader = definition_beside(call.real, name);
  return reinterpret_cast<GetProcAddress>(loader != nullptr ? loader : next_definition(name));
}

}  // namespace

// Done right after a make-current call, because eglGetProcAddress resets the program's EGL error.
void set_up(Context& context, const Call& call) {
  const GetProcAddress loader = loader_beside(call);
  auto driver = std::make_shared<table::Driver>();
  if (loader != nullptr) {
    driver->load([](void* given, const char* name) { return reinterpret_cast<GetProcAddress>(given)(name); },
                 reinterpret_cast<void*>(loader),
                 {&context.began, &context.conditional_query, &context.pipeline, &context.tiling});
  }
  context.driver = driver;
  context.has_gl = driver->version != 0;
  const auto text = [&](GLenum token) {
    const GLubyte* bytes = driver->gl.GetString == nullptr ? nullptr : driver->gl.GetString(token);
    return report::valid_utf8(bytes == nullptr ? "" : reinterpret_cast<const char*>(bytes));
  };
  context.info = {text(GL_VERSION), text(GL_RENDERER)};
  // Mesa keeps the first error and drops the later ones, where the specification allows a flag for each.
  context.has_one_error_flag = context.info.version.find("Mesa") != std::string::npos;
  if (context.supported()) driver->gl.GetIntegerv(GL_VIEWPORT, context.first_viewport.data());
  for (const SettingNumber setting : driver->rejected) note_rejected_getter(setting);
}

void note_rejected_getter(SettingNumber setting) {
  journal().note(fmt::format("{} is not watched: the driver announces it, but rejects its getter",
                             table::kSettings[setting].rows().front().token.view()));
}

}  // namespace glstatewatch
