// Each SDK draws red in the middle. Its host then draws a green corner, with state that it set only once.
#include <FTGL/ftgl.h>
#include <imgui.h>
#include <imgui_impl_opengl2.h>
#include <imgui_impl_opengl3.h>

#include "fix_host.hpp"
#include "video.hpp"

namespace {

void clear_depth_to(double depth) {
  glClearDepth(depth);
  glClear(GL_DEPTH_BUFFER_BIT);
}

void play_with_shaders(const std::function<void()>& prepare, const std::function<void()>& sdk) {
  use_colour(0, 1);
  scene::bind_new_vertex_array();
  glEnable(GL_DEPTH_TEST);
  for (int frame = 0; frame < kFrames; ++frame) {
    prepare();
    glClear(GL_COLOR_BUFFER_BIT);
    clear_depth_to(0);
    call_sdk(sdk);
    clear_depth_to(1);
    glEnable(GL_SCISSOR_TEST);
    scissor_to_corner();
    fill();
    glDisable(GL_SCISSOR_TEST);
    print_picture();
  }
}

void play_with_fixed_function(const std::function<void()>& sdk) {
  constexpr float kSide = scene::kSize;
  static constexpr float kCorner[] = {kSide - 20, kSide, kSide, kSide - 20, kSide, kSide};
  glMatrixMode(GL_PROJECTION);
  glOrtho(0, kSide, 0, kSide, -1, 1);
  glMatrixMode(GL_MODELVIEW);
  bind_colour(0, 1);
  glEnable(GL_TEXTURE_2D);
  glEnableClientState(GL_VERTEX_ARRAY);
  glVertexPointer(2, GL_FLOAT, 0, kCorner);
  for (int frame = 0; frame < kFrames; ++frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    glColor3f(1, 0, 0);
    call_sdk(sdk);
    glColor3f(1, 1, 1);
    fill();
    print_picture();
  }
}

void start_imgui() {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {scene::kSize, scene::kSize};
}

ImDrawData* red_square() {
  constexpr float kMiddle = scene::kSize / 2.0F;
  ImGui::NewFrame();
  ImGui::GetForegroundDrawList()->AddRectFilled({kMiddle - 8, kMiddle - 8}, {kMiddle + 8, kMiddle + 8},
                                                IM_COL32(255, 0, 0, 255));
  ImGui::Render();
  return ImGui::GetDrawData();
}

}  // namespace

GL_CASE(mpv, core) {
  const Video video;
  play_with_shaders([&] { video.wait_for_frame(); }, [&] { video.render(); });
}

GL_CASE(imgui_gl3, core) {
  start_imgui();
  cases::require(ImGui_ImplOpenGL3_Init("#version 330"), "ImGui_ImplOpenGL3_Init");
  play_with_shaders(ImGui_ImplOpenGL3_NewFrame, [] { ImGui_ImplOpenGL3_RenderDrawData(red_square()); });
}

GL_CASE(imgui_gl2, compat) {
  start_imgui();
  cases::require(ImGui_ImplOpenGL2_Init(), "ImGui_ImplOpenGL2_Init");
  ImGui_ImplOpenGL2_NewFrame();
  play_with_fixed_function([] { ImGui_ImplOpenGL2_RenderDrawData(red_square()); });
}

// It draws with the host's matrices and colour.
GL_CASE(ftgl, compat) {
  FTTextureFont font(FONT_FILE);
  cases::require(!font.Error() && font.FaceSize(20), "loading the font");
  constexpr double kMiddle = scene::kSize / 2.0;
  play_with_fixed_function([&] { font.Render(L"\u2588", -1, FTPoint(kMiddle - 6, kMiddle - 6)); });
}
