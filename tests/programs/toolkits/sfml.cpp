// A program's own GL beside SFML's drawing: `sfml_host alone|careless|mended game|sfml`. The last word says
// who clears the window. Prints whether the last frame has the program's square and SFML's.
#include <SFML/Graphics/RectangleShape.hpp>
#include <SFML/Graphics/RenderWindow.hpp>
#include <SFML/OpenGL.hpp>
#include <array>
#include <cstdio>
#include <string_view>

namespace {

constexpr int kSize = 64;
constexpr int kFrames = 6;

void set_up_camera() {
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glOrtho(-100, -98, -100, -98, -1, 1);
  glMatrixMode(GL_MODELVIEW);
}

// In the lower left quarter.
void draw_square() {
  static constexpr std::array<float, 8> kCorners{-100, -100, -99, -100, -100, -99, -99, -99};
  glLoadIdentity();
  glEnableClientState(GL_VERTEX_ARRAY);
  glDisableClientState(GL_COLOR_ARRAY);
  glDisableClientState(GL_TEXTURE_COORD_ARRAY);
  glVertexPointer(2, GL_FLOAT, 0, kCorners.data());
  glColor3f(1, 0, 0);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

const char* presence(int position, std::array<GLubyte, 4> colour) {
  std::array<GLubyte, 4> pixel{};
  glReadPixels(position, position, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
  pixel[3] = 0;
  return pixel == colour ? "shown" : "missing";
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::string_view mode = arguments[1];
  sf::RenderWindow window(sf::VideoMode(kSize, kSize), "");
  sf::RectangleShape badge({kSize / 2.0F, kSize / 2.0F});
  badge.setPosition(kSize / 2.0F, 0);
  badge.setFillColor(sf::Color::Green);
  set_up_camera();
  for (int frame = 1; frame <= kFrames; ++frame) {
    arguments[2] == std::string_view("sfml") ? window.clear() : glClear(GL_COLOR_BUFFER_BIT);
    draw_square();
    if (mode == "mended") window.pushGLStates();
    if (mode != "alone") window.draw(badge);
    if (mode == "mended") window.popGLStates();
    if (frame == kFrames)
      std::printf("square %s, badge %s\n", presence(kSize / 4, {255, 0, 0, 0}),
                  presence(kSize * 3 / 4, {0, 255, 0, 0}));
    window.display();
  }
}
