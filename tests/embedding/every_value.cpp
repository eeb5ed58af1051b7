// Changes every value under a guard and prints what it sees, which must be the same for every build of the
// library. The values that are wider than 32 bits on some CPU are also checked with the driver's own getters.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#ifdef WITH_BUNDLE
#include "glstate.hpp"
#else
#include "glstate/glstate.hpp"
#endif
#include "host.h"

namespace {

using glstate::Id;
using glstate::Type;
using glstate::Value;

void require(bool holds, const std::string& what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what.c_str());
  std::exit(1);
}

void* address(std::uintptr_t number) { return reinterpret_cast<void*>(number); }

template <class Number>
Value with_each(const Value& now, Number number) {
  const std::vector<Number> numbers(now.size(), number);
  return Value::from_bytes(now.type(), now.size(), numbers.data());
}

// Not all of these are legal for every id.
std::vector<Value> others_for(const Value& now) {
  switch (now.type()) {
    case Type::boolean:
      return {with_each<GLuint>(now, now.as<bool>() ? 0 : 1)};
    case Type::integer:
    case Type::mask:
      return {with_each<GLint>(now, 2), with_each<GLint>(now, 1)};
    case Type::real:
      return {with_each(now, 0.375F), with_each(now, 2.0F)};
    case Type::precise:
      return {with_each(now, 0.625)};
    case Type::size:
      return {with_each<GLint64>(now, 256)};
    case Type::pointer:
      return {Value(address(0x80000040U))};
    case Type::object_name:
      return {with_each<GLuint>(now, 1)};
    default:
      return {GL_SRC_ALPHA, GL_FUNC_SUBTRACT, GL_GREATER, GL_INCR, GL_FRONT,
              GL_CW,        GL_LINE,          GL_NICEST,  GL_XOR};
  }
}

void change_every_value(const glstate::Context& gl) {
  for (std::size_t number = 0; number < glstate::kIdCount; ++number) {
    const auto id = static_cast<Id>(number);
    // Mesa would call a made-up callback.
    if (!gl.has(id) || id == Id::debug_callback_function) continue;
    const unsigned index = gl.count(id) - 1;
    const std::string name(name_of(id));
    const glstate::Snapshot before = capture(gl);
    const std::optional<Value> now = before.get(id, index);
    if (!now) continue;
    std::printf("%s is %s\n", name.c_str(), to_string(*now).c_str());
    glstate::Guard guard(gl);
    for (const Value& other : others_for(*now)) {
      if (set(gl, id, other, index) && glGetError() == GL_NO_ERROR && get(gl, id, index) != now) break;
    }
    while (glGetError() != GL_NO_ERROR) continue;
    for (const glstate::Change& change : diff(before, capture(gl)))
      std::printf("  %s\n", to_string(change).c_str());
    require(guard.restore().empty() && glGetError() == GL_NO_ERROR, "restoring " + name);
    require(diff(before, capture(gl)).empty(), "the state after restoring " + name);
  }
}

template <int>
void APIENTRY ignore(GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar*, const void*) {
  std::putchar('\n');
}

void set_wide_values(GLuint buffer, int step) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBindBufferRange(GL_UNIFORM_BUFFER, 2, buffer, 256 * step, 512 * step);
  glVertexAttribPointer(1, step, GL_SHORT, GL_FALSE, 8 * step, address(64 * step));
  glBindVertexBuffer(3, buffer, 128 * step, 12 * step);
  glDepthRangeIndexed(1, 0.125 * step, 0.25 * step);
  glClearDepth(1.0 / (step + 2));
  glDebugMessageCallback(step == 1 ? ignore<1> : ignore<2>, address(0x80000000U + step));
}

void require_first_wide_values() {
  const auto wide = [](GLenum token, GLuint index) {
    GLint64 value = 0;
    glGetInteger64i_v(token, index, &value);
    return value;
  };
  require(wide(GL_UNIFORM_BUFFER_START, 2) == 256 && wide(GL_UNIFORM_BUFFER_SIZE, 2) == 512,
          "a buffer range");
  require(wide(GL_VERTEX_BINDING_OFFSET, 3) == 128 && wide(GL_VERTEX_BINDING_STRIDE, 3) == 12,
          "a vertex buffer");
  void* pointer = nullptr;
  glGetVertexAttribPointerv(1, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
  require(pointer == address(64) && wide(GL_VERTEX_BINDING_STRIDE, 1) == 8, "an attribute's array");
  glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &pointer);
  require(pointer == reinterpret_cast<void*>(ignore<1>), "the debug callback");
  glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &pointer);
  require(pointer == address(0x80000001U), "the debug callback's data");
  GLdouble depths[2] = {};
  glGetDoublei_v(GL_DEPTH_RANGE, 1, depths);
  require(depths[0] == 0.125 && depths[1] == 0.25, "a depth range");
  glGetDoublev(GL_DEPTH_CLEAR_VALUE, depths);
  require(Value(depths[0]) == Value(1.0 / 3), "the clear depth");
}

void restore_wide_values(const glstate::Context& gl, GLuint buffer) {
  set_wide_values(buffer, 1);
  require(get(gl, Id::debug_callback_user_param) == Value(address(0x80000001U)), "a pointer as a value");
  const glstate::Snapshot before = capture(gl);
  const glstate::Selection few = glstate::Group::debug | Id::depth_clear_value;
  {
    const glstate::Guard small(gl, few);
    const glstate::Guard rest(gl, glstate::Selection::everything().without(few));
    set_wide_values(buffer, 2);
  }
  require_first_wide_values();
  set_wide_values(buffer, 2);
  require(restore(gl, before).empty(), "restoring a snapshot");
  require_first_wide_values();
  set_wide_values(buffer, 2);
  require(bool(glstate::StateBlock::undoing(diff(before, capture(gl))).apply(gl)), "undoing a diff");
  require_first_wide_values();
  require(glGetError() == GL_NO_ERROR, "no GL error");
}

}  // namespace

int main(int, char** arguments) {
  const bool es = arguments[1] == std::string_view("es");
  open_context_of(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  const glstate::Context gl(eglGetProcAddress);
  require(bool(gl.status()), gl.status().message());
  GLuint array = 0;
  GLuint buffer = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_COPY_READ_BUFFER, buffer);
  glBufferData(GL_COPY_READ_BUFFER, 4096, nullptr, GL_STATIC_DRAW);
  change_every_value(gl);
  if (!es) restore_wide_values(gl, buffer);
}
