// Preloaded in front of Mesa, it plays the drivers that the tests cannot have:
//   STRICT_REJECTS=TOKEN   getters fail on this number, and each failure is told on stderr
//   STRICT_VERTEX_ARRAYS   an attribute cannot be read while no vertex array is bound
//   STRICT_DEPTHS          the setters of NV_depth_buffer_float; "plain" leaves out the indexed one
// After glBeginPassTEST, pixel local storage is on, the framebuffer has implicit samples, and binding another
// is told on stdout. MESA_EXTENSION_OVERRIDE announces the extensions.
#include <dlfcn.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>

namespace {

using Function = void (*)();

Function of_mesa(const char* name) {
  return reinterpret_cast<Function (*)(const char*)>(dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

template <class Result = void, class... Arguments>
Result mesa(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(of_mesa(name))(arguments...);
}

bool in_pass = false;
std::array<std::array<GLdouble, 2>, 16> ranges;
GLdouble clear_depth = 1;

// Mesa raises the error, and sends its message, for a token of 0.
GLenum screened(GLenum token) {
  const char* rejected = std::getenv("STRICT_REJECTS");
  if (rejected == nullptr || std::strtoul(rejected, nullptr, 0) != token) return token;
  std::fputs("strict driver: rejected\n", stderr);
  return 0;
}

void get_integer(GLenum token, GLint* out) {
  if (token == GL_SAMPLE_BUFFERS && in_pass) {
    *out = 1;
  } else {
    mesa("glGetIntegerv", screened(token), out);
  }
}

void get_float(GLenum token, GLfloat* out) { mesa("glGetFloatv", screened(token), out); }

GLboolean is_enabled(GLenum token) {
  if (token == GL_SHADER_PIXEL_LOCAL_STORAGE_EXT) return in_pass ? GL_TRUE : GL_FALSE;
  return mesa<GLboolean>("glIsEnabled", screened(token));
}

void get_texture_parameter(GLenum target, GLenum token, GLint* out) {
  mesa("glGetTexParameteriv", target, screened(token), out);
}

void get_attachment(GLenum target, GLenum point, GLenum token, GLint* out) {
  *out = 0;
  if (token != GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT)
    mesa("glGetFramebufferAttachmentParameteriv", target, point, token, out);
}

void get_attribute(GLuint index, GLenum token, GLfloat* out) {
  GLint array = 0;
  mesa("glGetIntegerv", GL_VERTEX_ARRAY_BINDING, &array);
  if (array == 0 && std::getenv("STRICT_VERTEX_ARRAYS") != nullptr) return mesa("glUniform1i", 0, 0);
  mesa("glGetVertexAttribfv", index, token, out);
}

void begin_pass() { in_pass = true; }

void bind_framebuffer(GLenum target, GLuint name) {
  if (in_pass) std::puts("the pass is broken");
  mesa("glBindFramebuffer", target, name);
}

template <bool clamps>
GLdouble depth(GLdouble value) {
  return clamps ? std::clamp(value, 0.0, 1.0) : value;
}

template <bool clamps>
void set_range_at(GLuint index, GLdouble from, GLdouble to) {
  ranges.at(index) = {depth<clamps>(from), depth<clamps>(to)};
}

template <bool clamps>
void set_range(GLdouble from, GLdouble to) {
  ranges.fill({depth<clamps>(from), depth<clamps>(to)});
}

template <bool clamps>
void set_clear_depth(GLdouble value) {
  clear_depth = depth<clamps>(value);
}

void get_double_at(GLenum token, GLuint index, GLdouble* out) {
  if (token != GL_DEPTH_RANGE) return mesa("glGetDoublei_v", token, index, out);
  std::ranges::copy(ranges.at(index), out);
}

void get_double(GLenum token, GLdouble* out) {
  if (token == GL_DEPTH_RANGE) return get_double_at(token, 0, out);
  if (token != GL_DEPTH_CLEAR_VALUE) return mesa("glGetDoublev", token, out);
  *out = clear_depth;
}

template <class Typed>
Function untyped(Typed* function) {
  return reinterpret_cast<Function>(function);
}

std::map<std::string_view, Function> own_functions() {
  std::map<std::string_view, Function> own = {
      {"glGetIntegerv", untyped(get_integer)},
      {"glGetFloatv", untyped(get_float)},
      {"glIsEnabled", untyped(is_enabled)},
      {"glGetTexParameteriv", untyped(get_texture_parameter)},
      {"glGetFramebufferAttachmentParameteriv", untyped(get_attachment)},
      {"glGetVertexAttribfv", untyped(get_attribute)},
      {"glBeginPassTEST", untyped(begin_pass)},
      {"glStartTilingQCOM", untyped(begin_pass)},
      {"glBindFramebuffer", untyped(bind_framebuffer)}};
  const char* depths = std::getenv("STRICT_DEPTHS");
  if (depths == nullptr) return own;
  own.insert({{"glDepthRange", untyped(set_range<true>)},
              {"glDepthRangedNV", untyped(set_range<false>)},
              {"glDepthRangeIndexed", untyped(set_range_at<true>)},
              {"glDepthRangeIndexeddNV",
               depths == std::string_view("plain") ? nullptr : untyped(set_range_at<false>)},
              {"glClearDepth", untyped(set_clear_depth<true>)},
              {"glClearDepthdNV", untyped(set_clear_depth<false>)},
              {"glGetDoublev", untyped(get_double)},
              {"glGetDoublei_v", untyped(get_double_at)}});
  return own;
}

}  // namespace

extern "C" Function eglGetProcAddress(const char* name) {
  static const auto kOwn = own_functions();
  const auto found = kOwn.find(name);
  return found == kOwn.end() ? of_mesa(name) : found->second;
}

// The watcher takes its loader from the library that makes contexts current.
extern "C" unsigned eglMakeCurrent(void* display, void* draw, void* read, void* context) {
  return reinterpret_cast<decltype(&eglMakeCurrent)>(dlsym(RTLD_NEXT, "eglMakeCurrent"))(display, draw, read,
                                                                                         context);
}
