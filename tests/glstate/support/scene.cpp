#include "scene.hpp"

#include <cstdlib>

#include "access.hpp"

using glstate::table::ObjectType;

std::string profile_under_test() {
  const char* profile = std::getenv("TEST_GL_PROFILE");
  return profile == nullptr ? "core" : profile;
}

std::string text_of(const std::vector<glstate::Change>& changes) {
  std::string text;
  for (const glstate::Change& change : changes) text += to_string(change) + "\n";
  return text;
}

std::string text_of(const std::vector<glstate::Result>& failures) {
  std::string text;
  for (const glstate::Result& failure : failures) text += failure.message() + "\n";
  return text;
}

Scene::Scene(std::string_view profile) : HeadlessContext(profile), context((listen(), eglGetProcAddress)) {
  glstate::table::Driver whole;
  whole.load([](void*, const char* name) { return eglGetProcAddress(name); }, nullptr, {},
             glstate::table::Trials::none);
  gl = whole.gl;
}

GLuint Scene::new_buffer() const {
  const GLuint previous = driver.integer(GL_ARRAY_BUFFER_BINDING);
  GLuint name = 0;
  gl.GenBuffers(1, &name);
  gl.BindBuffer(GL_ARRAY_BUFFER, name);
  gl.BufferData(GL_ARRAY_BUFFER, 4096, nullptr, GL_DYNAMIC_DRAW);
  gl.BindBuffer(GL_ARRAY_BUFFER, previous);
  return name;
}

GLuint Scene::new_texture(GLenum target) const {
  const GLuint previous = target == GL_TEXTURE_BUFFER
                              ? driver.integer(GL_TEXTURE_BINDING_BUFFER)
                              : bound_object(driver, glstate::table::Owner::texture, target);
  GLuint name = 0;
  gl.GenTextures(1, &name);
  gl.BindTexture(target, name);
  // ANGLE gives no samples to a texture without a format. ES binds only immutable textures to image units.
  if (gl.TexStorage2D != nullptr && driver.version >= 30) {
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP) gl.TexStorage2D(target, 2, GL_RGBA8, 4, 4);
    if (target == GL_TEXTURE_2D_ARRAY) gl.TexStorage3D(target, 2, GL_RGBA8, 4, 4, 4);
  } else if (target == GL_TEXTURE_2D && driver.angle) {
    gl.TexImage2D(target, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  }
  gl.BindTexture(target, previous);
  return name;
}

GLuint Scene::new_program() const {
  const GLuint program = gl.CreateProgram();
  const auto add = [&](GLenum stage, const char* body) {
    const bool core = !driver.es && !driver.compatibility;
    const char* source[] = {driver.es ? "#version 100\n" : core ? "#version 150\n" : "#version 110\n", body};
    const GLuint shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, 2, source, nullptr);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
  };
  add(GL_VERTEX_SHADER, "void main() { gl_Position = vec4(0.0); }");
  add(GL_FRAGMENT_SHADER, "void main() {}");
  const char* output = "gl_Position";
  if (gl.TransformFeedbackVaryings != nullptr)
    gl.TransformFeedbackVaryings(program, 1, &output, GL_INTERLEAVED_ATTRIBS);
  gl.LinkProgram(program);
  return program;
}

GLuint Scene::new_object(ObjectType type) const {
  // A name becomes an object when it is first bound.
  const auto make = [&](PFNGLGENBUFFERSPROC generate, GLenum binding, auto bind) {
    const GLuint previous = driver.integer(binding);
    GLuint name = 0;
    generate(1, &name);
    bind(name);
    bind(previous);
    return name;
  };
  switch (type) {
    case ObjectType::buffer:
      return new_buffer();
    case ObjectType::texture:
      return new_texture();
    case ObjectType::program:
      return new_program();
    case ObjectType::sampler:
      return make(gl.GenSamplers, GL_SAMPLER_BINDING, [&](GLuint name) {
        gl.BindSampler(driver.integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0, name);
      });
    case ObjectType::renderbuffer:
      return make(gl.GenRenderbuffers, GL_RENDERBUFFER_BINDING,
                  [&](GLuint name) { gl.BindRenderbuffer(GL_RENDERBUFFER, name); });
    case ObjectType::framebuffer:
      return make(gl.GenFramebuffers, GL_DRAW_FRAMEBUFFER_BINDING,
                  [&](GLuint name) { gl.BindFramebuffer(driver.draw_target(), name); });
    case ObjectType::vertex_array:
      return make(gl.GenVertexArrays, GL_VERTEX_ARRAY_BINDING, gl.BindVertexArray);
    case ObjectType::program_pipeline:
      return make(gl.GenProgramPipelines, GL_PROGRAM_PIPELINE_BINDING, gl.BindProgramPipeline);
    case ObjectType::transform_feedback:
      return make(gl.GenTransformFeedbacks, GL_TRANSFORM_FEEDBACK_BINDING,
                  [&](GLuint name) { gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, name); });
    default:
      ADD_FAILURE() << "the tests cannot make an object of type " << static_cast<int>(type);
      return 0;
  }
}

GLuint Scene::begin_query(GLenum target, GLuint stream) const {
  GLuint query = 0;
  (gl.GenQueries != nullptr ? gl.GenQueries : gl.GenQueriesEXT)(1, &query);
  if (stream != 0) {
    gl.BeginQueryIndexed(target, stream, query);
  } else {
    (gl.BeginQuery != nullptr ? gl.BeginQuery : gl.BeginQueryEXT)(target, query);
  }
  return query;
}

void Scene::prepare_feedback() const {
  gl.UseProgram(new_program());
  gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, new_buffer());
}
