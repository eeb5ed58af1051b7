// Dear ImGui's two GL backends, linked statically.
#include <imgui.h>
#include <imgui_impl_opengl2.h>
#include <imgui_impl_opengl3.h>

#include "hosts.hpp"

namespace {

void start_imgui() {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {scene::kSize, scene::kSize};
}

ImDrawData* some_text() {
  ImGui::NewFrame();
  ImGui::GetForegroundDrawList()->AddText({2, 2}, IM_COL32_WHITE, "text");
  ImGui::Render();
  return ImGui::GetDrawData();
}

}  // namespace

GL_CASE(gl3, core) {
  const ModernHost host;
  start_imgui();
  cases::require(ImGui_ImplOpenGL3_Init("#version 330"), "ImGui_ImplOpenGL3_Init");
  for (int frame = 0; frame < kFrames; ++frame) {
    ImGui_ImplOpenGL3_NewFrame();
    host.set_state();
    finish_frame_with([] { ImGui_ImplOpenGL3_RenderDrawData(some_text()); });
  }
}

GL_CASE(gl2, compat) {
  const FixedFunctionHost host;
  start_imgui();
  cases::require(ImGui_ImplOpenGL2_Init(), "ImGui_ImplOpenGL2_Init");
  for (int frame = 0; frame < kFrames; ++frame) {
    ImGui_ImplOpenGL2_NewFrame();
    host.set_state();
    finish_frame_with([] { ImGui_ImplOpenGL2_RenderDrawData(some_text()); });
  }
}
