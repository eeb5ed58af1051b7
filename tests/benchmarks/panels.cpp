#include "panels.hpp"

#include <imgui.h>
#include <imgui_impl_opengl3.h>

// The font's texture is made by the first draw, so the first frame is empty.
void panels_lay_out() {
  if (ImGui::GetCurrentContext() == nullptr) return;
  ImGui::NewFrame();
  ImGui::ShowDemoWindow();
  ImGui::ShowAboutWindow();
  ImGui::ShowMetricsWindow();
  ImGui::Render();
}

void panels_draw() {
  if (ImGui::GetCurrentContext() == nullptr) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {1920, 1080};
    ImGui_ImplOpenGL3_Init();
    ImGui_ImplOpenGL3_NewFrame();
  } else {
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  }
}
