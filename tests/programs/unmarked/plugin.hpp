// What an engine knows of a plugin that it loads with dlopen.
#pragma once

class Widget {
 public:
  virtual void paint() const = 0;

 protected:
  ~Widget() = default;
};

extern "C" {

[[gnu::visibility("default")]] void plugin_leak();
[[gnu::visibility("default")]] void plugin_restore_last();
// The first enables blending, which the second disables by its last call. Both are too long for a script.
[[gnu::visibility("default")]] void plugin_start_busy_frame();
[[gnu::visibility("default")]] void plugin_finish_busy_frame();
[[gnu::visibility("default")]] const Widget* plugin_widget();
}
