// GLFW as the loader, on GLX or, with the argument "egl", on EGL.
#include <glstatewatch.h>

#include "cases.hpp"
#include "gl.hpp"

#include <GLFW/glfw3.h>

#define FROM_GLFW(name) reinterpret_cast<decltype(&(name))>(glfwGetProcAddress(#name))

CASE(leak) {
  cases::require(glfwInit(), "glfwInit");
  if (cases::argument_is(0, "egl")) glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
  GLFWwindow* window = glfwCreateWindow(64, 64, "test", nullptr, nullptr);
  cases::require(window, "glfwCreateWindow");
  glfwMakeContextCurrent(window);
  GLSTATEWATCH_BEGIN("sdk");
  FROM_GLFW(glEnable)(GL_BLEND);
  FROM_GLFW(glActiveTexture)(GL_TEXTURE2);
  GLSTATEWATCH_END();
  glfwSwapBuffers(window);
  glfwTerminate();
}
