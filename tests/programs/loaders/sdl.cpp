// SDL2 as a GL loader, and its renderer as an SDK that caches GL state between calls.
#include <SDL.h>
#include <glstatewatch.h>

#include <cstdio>

#include "cases.hpp"
#include "gl.hpp"

#define FROM_SDL(name) reinterpret_cast<decltype(&(name))>(SDL_GL_GetProcAddress(#name))

namespace {

SDL_Window* open_window() {
  cases::require(SDL_Init(SDL_INIT_VIDEO) == 0, "SDL_Init");
  SDL_Window* window = SDL_CreateWindow("test", 0, 0, 64, 64, SDL_WINDOW_OPENGL);
  cases::require(window, "SDL_CreateWindow");
  return window;
}

}  // namespace

CASE(leak) {
  SDL_Window* window = open_window();
  cases::require(SDL_GL_CreateContext(window), "SDL_GL_CreateContext");
  GLSTATEWATCH_BEGIN("sdk");
  FROM_SDL(glEnable)(GL_BLEND);
  FROM_SDL(glActiveTextureARB)(GL_TEXTURE2);
  GLSTATEWATCH_END();
  SDL_GL_SwapWindow(window);
  SDL_Quit();
}

// Prints, for each frame, whether the renderer's red square reached the framebuffer.
CASE(renderer) {
  SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl");
  SDL_Renderer* renderer = SDL_CreateRenderer(open_window(), -1, 0);
  cases::require(renderer, "SDL_CreateRenderer");
  for (int frame = 0; frame < 4; ++frame) {
    FROM_SDL(glClearColor)(0, 0, 0, 1);
    FROM_SDL(glClear)(GL_COLOR_BUFFER_BIT);
    GLSTATEWATCH_BEGIN("renderer");
    const SDL_Rect square{16, 16, 32, 32};
    SDL_SetRenderDrawColor(renderer, 255, 0, 0, 255);
    SDL_RenderFillRect(renderer, &square);
    SDL_RenderFlush(renderer);
    GLSTATEWATCH_END();
    unsigned char pixel[4] = {};
    FROM_SDL(glReadPixels)(32, 32, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    std::puts(pixel[0] > 128 ? "red" : "black");
  }
}
