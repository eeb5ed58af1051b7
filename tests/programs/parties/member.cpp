#include "member.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdio>

#include "scene.hpp"

namespace {

// Clockwise, so that culling takes it. Says whether the driver drew it.
void draw(Stage& stage) {
  const auto shade = static_cast<GLubyte>((++stage.draws % 250) + 1);
  glColor3ub(shade, 0, 0);
  glRectf(1, -1, -1, 1);
  std::array<GLubyte, 4> pixel{};
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
  std::puts(pixel[0] == shade ? "drawn" : "lost");
  std::fflush(stdout);
}

void make_texture() {
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, GL_RGBA8, 1, 1);
}

void use_program(GLuint program) {
  glUseProgram(program);
  glUseProgram(0);
}

void use_own_program_politely() {
  static const GLuint kOwn = scene::flat_program();
  const GLint previous = scene::integer(GL_CURRENT_PROGRAM);
  glUseProgram(kOwn);
  glUseProgram(previous);
}

void close_context() {
  EGLContext current = eglGetCurrentContext();
  scene::release();
  eglDestroyContext(scene::display, current);
}

void swap(Stage& stage) {
  eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
  ++stage.frame;
}

void load_projection(float shift) {
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glTranslatef(shift, 0, 0);
  glMatrixMode(GL_MODELVIEW);
}

// Each action has a call site of its own, as in a real program.
void act(const std::string& word, Stage& stage) {
  if (word == "open") return scene::open(scene::Profile::compat);
  if (word == "close") return close_context();
  if (word == "swap") return swap(stage);
  if (word == "ask") return void(glGetString(GL_VERSION));
  if (word == "clear") return glClear(GL_COLOR_BUFFER_BIT);
  if (word == "clear_to_red") return glClearColor(1, 0, 0, 1);
  if (word == "draw") return draw(stage);
  if (word == "cull") return glEnable(GL_CULL_FACE);
  if (word == "uncull") return glDisable(GL_CULL_FACE);
  if (word == "hint") return glHint(GL_TEXTURE_COMPRESSION_HINT, GL_NICEST);
  if (word == "push") return glPushAttrib(GL_ENABLE_BIT);
  if (word == "pop") return glPopAttrib();
  if (word == "look_here") return load_projection(-0.01F);
  if (word == "look_away") return load_projection(5);
  if (word == "texture") return make_texture();
  if (word == "delete_texture") return glDeleteTextures(1, std::array<GLuint, 1>{1}.data());
  if (word == "program") return void(stage.program = scene::flat_program());
  if (word == "use") return use_program(stage.program);
  if (word == "keep") return glUseProgram(stage.program);
  if (word == "borrow") return use_own_program_politely();
  cases::require(false, word.c_str());
}

// The words up to the bracket that closes the first.
Script body_of(Script script) {
  std::size_t end = 0;
  for (int depth = 1; depth != 0;) {
    const std::string& word = script[++end];
    depth += word.ends_with('(') ? 1 : word == ")" ? -1 : 0;
  }
  return script.subspan(1, end - 1);
}

void enter(const std::string& name, Script body, Stage& stage) {
  if (name == "game") return stage.run_in_game(body, stage);
  if (name.starts_with("at"))
    return run_member(stage.frame == std::stoi(name.substr(2)) ? body : Script(), stage);
  if (name.ends_with('x')) {
    for (int count = std::stoi(name); count > 0; --count) run_member(body, stage);
    return;
  }
  void* library = dlopen(("lib" + name + ".so").c_str(), RTLD_NOW);
  cases::require(library != nullptr, name.c_str());
  reinterpret_cast<decltype(&run_member)>(dlsym(library, "run_member"))(body, stage);
}

}  // namespace

void run_member(Script script, Stage& stage) {
  while (!script.empty()) {
    const std::string& word = script.front();
    const Script body = word.ends_with('(') ? body_of(script) : Script();
    word.ends_with('(') ? enter(word.substr(0, word.size() - 1), body, stage) : act(word, stage);
    script = script.subspan(word.ends_with('(') ? body.size() + 2 : 1);
  }
}
