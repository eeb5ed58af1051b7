// Calls the SDK and its plugin in the ways that make the end of an unmarked region hard to find.
#include "library.hpp"
#include "plugin.hpp"
#include "scene.hpp"
#include "sdk.hpp"
#include "threads.hpp"

using namespace scene;

namespace {

// The host changes state right after each call. None of that may be charged to the SDK.
template <class Body>
void three_frames(Body call_sdk) {
  for (int frame = -earlier_runs(); frame < 3; ++frame) {
    call_sdk();
    glEnable(GL_CULL_FACE);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    swap();
  }
}

// Its stack pointer is far below the slot that held the SDK's return address, which stays intact.
[[gnu::noinline]] void host_work_in_a_large_frame() {
  volatile char scratch[4096];
  scratch[0] = 1;
  glLineWidth(static_cast<float>(scratch[0]) + 1);
  glFlush();
}

[[gnu::noinline]] void call_from_a_large_frame(void (*function)()) {
  volatile char scratch[1024];
  scratch[0] = 1;
  function();
  scratch[1] = scratch[0];
}

}  // namespace

GL_CASE(leak, core) {
  three_frames([] { sdk_leak(); });
}

GL_CASE(leak_by_only_call, core) {
  three_frames([] { sdk_leak_by_its_only_call(); });
}

GL_CASE(leak_in_helper, core) {
  three_frames([] { sdk_leak_in_helper(); });
}

GL_CASE(leak_in_method, core) {
  three_frames([] { ui::Overlay().draw(0); });
}

GL_CASE(leak_by_exception, core) {
  three_frames([] {
    try {
      sdk_throw();
    } catch (int) {
      glDepthFunc(GL_GREATER);
    }
  });
}

GL_CASE(restore_last, core) {
  three_frames([] { sdk_restore_last(); });
}

GL_CASE(restore_in_second_library, core) {
  three_frames([] { sdk_restore_in_second_library(); });
}

GL_CASE(begin_draw_end, core) {
  three_frames([] {
    sdk_begin();
    sdk_draw();
    sdk_end();
  });
}

GL_CASE(callback_into_host, core) {
  three_frames([] { sdk_call_back([] { glClear(GL_COLOR_BUFFER_BIT); }); });
}

// Its arguments go on the stack, which moves the stack pointer below the SDK's return slot.
GL_CASE(host_uploads_next, core) {
  bind_new_texture();
  for (int size = 1; size <= 3; ++size) {
    sdk_restore_last();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  }
}

GL_CASE(host_has_a_large_frame_next, core) {
  three_frames([] {
    sdk_restore_last();
    host_work_in_a_large_frame();
  });
}

GL_CASE(host_switches_context_next, core) {
  EGLContext other = create_context();
  sdk_leak();
  make_current(other);
}

GL_CASE(host_swaps_next, core) {
  for (int frame = 0; frame < 3; ++frame) {
    sdk_restore_last();
    swap();
  }
}

GL_CASE(process_ends_next, core) { sdk_leak(); }

GL_CASE(thread_ends_next, core) {
  run_threads(1, [](int) {
    make_current(create_context(), EGL_NO_SURFACE);
    sdk_leak();
  });
}

GL_CASE(four_threads, core) {
  run_threads(4, [](int) {
    make_current(create_context(), create_surface());
    three_frames([] { sdk_leak(); });
    release();
  });
}

GL_CASE(marker_around_the_call, core) {
  three_frames([] {
    GLSTATEWATCH_SCOPE("marker");
    sdk_leak();
  });
}

GL_CASE(marker_inside_the_call, core) {
  three_frames([] { sdk_leak_in_own_marker(); });
}

GL_CASE(print_depth_test_on_both_sides, core) {
  glEnable(GL_DEPTH_TEST);
  for (const bool wanted : {true, false, false}) {
    const bool in_sdk = sdk_swap_depth_test(wanted);
    std::printf("sdk=%d host=%d\n", in_sdk, glIsEnabled(GL_DEPTH_TEST));
  }
}

// The remaining cases take a plugin's file name.
GL_CASE(plugin_by_pointer, core) {
  three_frames(function_in(open_library(cases::argument(0)), "plugin_leak"));
}

GL_CASE(plugin_restores_last, core) {
  three_frames(function_in(open_library(cases::argument(0)), "plugin_restore_last"));
}

GL_CASE(plugin_entered_twice, core) {
  void* plugin = open_library(cases::argument(0));
  const auto start = function_in(plugin, "plugin_start_busy_frame");
  const auto finish = function_in(plugin, "plugin_finish_busy_frame");
  three_frames([&] {
    cases::argument_is(1, "deeper") ? call_from_a_large_frame(start) : start();
    if (cases::argument_is(1, "interrupted")) glIsBuffer(0);
    finish();
  });
}

GL_CASE(plugin_by_virtual_call, core) {
  const Widget* widget = function_in<const Widget*()>(open_library(cases::argument(0)), "plugin_widget")();
  three_frames([widget] { widget->paint(); });
}

// A second plugin, which is not watched, takes the first one's addresses in between.
GL_CASE(plugin_reloaded, core) {
  for (const char* name : {cases::argument(0), cases::argument(1), cases::argument(0)}) {
    void* plugin = open_library(name);
    three_frames(function_in(plugin, "plugin_leak"));
    unload_library(plugin, name);
  }
}

GL_CASE(plugin_unloaded_inside_a_marker, core) {
  GLSTATEWATCH_SCOPE("sdk");
  void* plugin = open_library(cases::argument(0));
  function_in(plugin, "plugin_leak")();
  unload_library(plugin, cases::argument(0));
}

GL_CASE(plugin_inside_a_marker, core) {
  const auto plugin_leak = function_in(open_library(cases::argument(0)), "plugin_leak");
  GLSTATEWATCH_SCOPE("sdk");
  plugin_leak();
}

// No hook sees this plugin's calls. Further arguments: the first run that leaks, and the number of runs.
GL_CASE(plugin_with_deep_binding, core) {
  const auto plugin_leak = function_in(open_library(cases::argument(0), RTLD_DEEPBIND), "plugin_leak");
  for (int run = 0; run < cases::number(2); ++run) {
    GLSTATEWATCH_BEGIN("sdk");
    if (run >= cases::number(1)) plugin_leak();
    GLSTATEWATCH_END();
    glDisable(GL_BLEND);
  }
}
