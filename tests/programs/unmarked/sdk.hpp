// An SDK with no markers. When optimised, most of its functions end in a tail call to GL.
#pragma once

extern "C" {

void sdk_leak();
void sdk_leak_by_its_only_call();
void sdk_restore_last();
void sdk_begin();
void sdk_draw();
void sdk_end();
void sdk_call_back(void (*callback)());
void sdk_throw();
void sdk_leak_in_helper();
void sdk_restore_in_second_library();
void sdk_leak_in_own_marker();
bool sdk_swap_depth_test(bool wanted);
// Always leaks the pack alignment, and with its rare effect the depth function too.
void sdk_draw_frame(unsigned program, unsigned array, bool with_rare_effect);

// In the SDK's second library.
void backend_finish();
}

namespace ui {

struct Overlay {
  void draw(int layer) const;
};

}  // namespace ui
