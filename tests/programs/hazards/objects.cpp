// Many objects, objects that outlive their maker, and state that shaders do not read.
#include <unistd.h>

#include "library.hpp"
#include "scene.hpp"

using namespace scene;

namespace {

constexpr int kMany = 1000;

// It has both stages, and its shaders are gone after the link.
GLuint legacy_program(const char* position) {
  const GLuint program = glCreateProgram();
  const char* vertex[] = {"void main() { gl_Position = ", position, "; }"};
  const char* fragment[] = {"void main() { gl_FragColor = vec4(1); }"};
  const GLuint shaders[] = {glCreateShader(GL_VERTEX_SHADER), glCreateShader(GL_FRAGMENT_SHADER)};
  glShaderSource(shaders[0], 3, vertex, nullptr);
  glShaderSource(shaders[1], 1, fragment, nullptr);
  for (const GLuint shader : shaders) {
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  for (const GLuint shader : shaders) glDetachShader(program, shader);
  return program;
}

long resident_kilobytes() {
  long pages = 0;
  std::FILE* status = std::fopen("/proc/self/statm", "r");
  cases::require(status != nullptr && std::fscanf(status, "%*d %ld", &pages) == 1, "statm");
  std::fclose(status);
  return pages * getpagesize() / 1024;
}

// Prints how much the second half of the rounds adds, once the first has settled the heap.
void print_growth(int rounds, void (*round)(int)) {
  for (int number = 0; number < rounds; ++number) round(number);
  const long before = resident_kilobytes();
  for (int number = rounds; number < 2 * rounds; ++number) round(number);
  std::printf("%ld\n", resident_kilobytes() - before);
}

}  // namespace

GL_CASE(leaks_into_many_textures, core) {
  GLuint textures[kMany];
  glCreateTextures(GL_TEXTURE_2D, kMany, textures);
  GLSTATEWATCH_BEGIN("sdk");
  for (const GLuint texture : textures) glTextureParameteri(texture, GL_TEXTURE_MAX_LEVEL, 1);
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  draw_red();
}

GL_CASE(edits_and_deletes_many, core) {
  constexpr int kMost = 100000;
  static GLuint textures[kMost];
  glCreateTextures(GL_TEXTURE_2D, kMost, textures);
  GLSTATEWATCH_SCOPE("sdk");
  for (const GLuint texture : textures) glTextureParameteri(texture, GL_TEXTURE_MAX_LEVEL, 1);
  glDeleteTextures(kMost, textures);
}

GL_CASE(level_is_loaded, core) {
  constexpr int kFrames = 100;
  GLuint buffers[kFrames];
  for (GLuint& buffer : buffers) {
    GLSTATEWATCH_SCOPE("sdk");
    glCreateBuffers(1, &buffer);
  }
  if (cases::argument_is(0, "and_the_context_dies")) {
    release();
    eglDestroyContext(display, context);
    return;
  }
  GLSTATEWATCH_SCOPE("sdk");
  glDeleteBuffers(kFrames, buffers);
}

GL_CASE(plugin_is_rebuilt, core) {
  void* first = open_library("libedition_1.so");
  const GLuint texture = function_in<GLuint()>(first, "make_texture")();
  unload_library(first, "libedition_1.so");
  auto* drop = function_in<void(GLuint)>(open_library("libedition_2.so"), "drop_texture");
  GLSTATEWATCH_SCOPE("sdk");
  drop(texture);
}

GL_CASE(plugin_is_reloaded_often, core) {
  print_growth(1500, [](int) {
    void* plugin = open_library("libedition_1.so");
    GLSTATEWATCH_BEGIN("sdk");
    function_in<void(GLuint)>(plugin, "drop_texture")(function_in<GLuint()>(plugin, "make_texture")());
    GLSTATEWATCH_END();
    dlclose(plugin);
  });
}

GL_CASE(many_isolated_names, core) {
  print_growth(150, [](int number) {
    char name[32];
    std::snprintf(name, sizeof name, "widget %d", number);
    GLSTATEWATCH_SCOPE(name);
  });
}

GL_CASE(texture_for_one_frame, core) {
  for (int frame = 0; frame < 10; ++frame) {
    GLSTATEWATCH_BEGIN("sdk");
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glDeleteTextures(1, &texture);
    GLSTATEWATCH_END();
    swap();
  }
}

// The argument is what the host's vertex shader gives as the position.
GL_CASE(fixed_function_under_shaders, compat) {
  glUseProgram(legacy_program(cases::argument(0)));
  GLSTATEWATCH_BEGIN("sdk");
  glTranslatef(1, 0, 0);
  glNormal3f(1, 0, 0);
  glEnable(GL_FOG);
  glEnable(GL_ALPHA_TEST);
  GLSTATEWATCH_END();
  glDrawArrays(GL_POINTS, 0, 1);
}

GL_CASE(sets_state_without_a_row, compat) {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(0xbad);
  glGetError();
  glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glEnable(GL_MAP1_VERTEX_3);
  cases::require(glGetError() == GL_NO_ERROR, "the driver has that state");
}

GL_CASE(keeps_a_persistent_map, core) {
  constexpr GLbitfield kAccess = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT;
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferStorage(buffer, 64, nullptr, kAccess);
  GLSTATEWATCH_BEGIN("sdk");
  glMapNamedBufferRange(buffer, 0, 64, kAccess);
  GLSTATEWATCH_END();
  if (cases::argument_is(0, "unmapped")) glUnmapNamedBuffer(buffer);
  std::printf("%d\n", glMapNamedBufferRange(buffer, 0, 64, GL_MAP_WRITE_BIT) != nullptr);
}

GL_CASE(sdk_draws_with_the_hosts_array, core) {
  bind_new_vertex_array();
  const GLuint program = flat_program();
  for (int frame = 0; frame < 2; ++frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    GLSTATEWATCH_BEGIN("sdk");
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "tint"), 1, 0, 0, 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glUseProgram(0);
    GLSTATEWATCH_END();
    std::printf("%s %d\n", corner_colour(), glGetError());
  }
}

GL_CASE(deletes_the_bound_texture, core) {
  const GLuint texture = bind_new_texture();
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_BLEND);
  glDeleteTextures(1, &texture);
}
