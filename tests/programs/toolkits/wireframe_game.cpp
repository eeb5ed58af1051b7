// A GLFW game that draws back faces as lines, which MangoHud does not put back. Prints how the last frame's
// is drawn.
#include <GLFW/glfw3.h>

#include <cstdio>

int main() {
  constexpr int kSize = 256;
  constexpr int kFrames = 8;
  if (glfwInit() == GLFW_FALSE) return 1;
  GLFWwindow* window = glfwCreateWindow(kSize, kSize, "", nullptr, nullptr);
  glfwMakeContextCurrent(window);
  glPolygonMode(GL_BACK, GL_LINE);
  GLubyte red_inside = 0;
  for (int frame = 0; frame < kFrames; ++frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(0.5F, -0.5F, -0.5F, 0.5F);
    glReadPixels(kSize / 2, kSize / 2, 1, 1, GL_RED, GL_UNSIGNED_BYTE, &red_inside);
    glfwSwapBuffers(window);
  }
  std::puts(red_inside == 0 ? "outlined" : "filled");
}
